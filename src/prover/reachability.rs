//! Property-directed reachability (IC3), after Bradley, and Een, Mishchenko and Brayton.
//!
//! Frame `k` is a set of states that holds all that can be reached in up to `k` cycles. A state from which the alarm can
//! be raised is traced back, frame by frame, until it either starts at power-up or is shown to have no predecessor. Then
//! a cube of states around it is taken out of the frame. Once two frames are equal, nothing more can be reached.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use batsat::Lit;

use super::sat::{Answer, Sat, UNLIMITED};
use super::{Decision, Stop};
use crate::logic::{Graph, Vectors};

/// The states in which each of these registers has this value. It is sorted.
type Cube = Vec<(usize, bool)>;

/// A cube of states from which the alarm can be raised.
struct Obligation {
    cube: Cube,
    /// The inputs that lead on from each of them.
    inputs: Vec<u64>,
    /// Where they lead, unless they raise the alarm at once.
    successor: Option<usize>,
}

/// It was time to give up.
struct Stopped;

struct Frame {
    /// Assuming it turns on the frame's clauses.
    switch: Lit,
    /// The cubes that lie outside this frame and all earlier ones, but are not known to lie outside the next.
    blocked: Vec<Cube>,
}

struct Checker<'a> {
    gates: &'a Graph,
    sat: Sat<'a>,
    stop: Stop<'a>,
    inputs: Vec<Lit>,
    now: Vec<Lit>,
    next: Vec<Lit>,
    alarm: Lit,
    /// The first holds only the state at power-up.
    frames: Vec<Frame>,
}

/// Decides on a graph of ANDs and XORs.
pub fn decide(gates: &Graph, stop: Stop) -> Decision {
    Checker::new(gates, stop).run().unwrap_or(Decision::Open)
}

fn signed(lit: Lit, value: bool) -> Lit {
    if value { lit } else { !lit }
}

fn lits(cube: &Cube, registers: &[Lit]) -> Vec<Lit> {
    cube.iter().map(|&(register, value)| signed(registers[register], value)).collect()
}

impl<'a> Checker<'a> {
    fn new(gates: &'a Graph, stop: Stop<'a>) -> Self {
        let mut sat = Sat::new(stop);
        let inputs = gates.inputs().iter().map(|&input| sat.encode(gates, input)).collect();
        let now: Vec<Lit> = gates.registers.iter().map(|register| sat.encode(gates, register.now)).collect();
        let next = gates.registers.iter().map(|register| sat.encode(gates, register.next)).collect();
        let alarm = sat.encode(gates, gates.outputs[0]);
        let switch = sat.fresh();
        for (&lit, register) in now.iter().zip(&gates.registers) {
            sat.add_clause([!switch, signed(lit, register.initial)]);
        }
        Self {
            gates,
            sat,
            stop,
            inputs,
            now,
            next,
            alarm,
            frames: vec![Frame { switch, blocked: Vec::new() }],
        }
    }

    fn run(&mut self) -> Result<Decision, Stopped> {
        loop {
            let last = self.frames.len() - 1;
            while self.is_possible(last, &[self.alarm], None)? {
                let first = self.obligation(&[self.alarm], None)?;
                if let Some(run) = self.block(first, last)? {
                    return Ok(Decision::Refuted(run));
                }
            }
            self.frames.push(Frame { switch: self.sat.fresh(), blocked: Vec::new() });
            if self.propagate()? {
                return Ok(Decision::Holds);
            }
        }
    }

    /// Whether the `goals` can all hold in a state of a frame, in which not all of `excluded` do.
    fn is_possible(
        &mut self,
        frame: usize,
        goals: &[Lit],
        excluded: Option<&[Lit]>,
    ) -> Result<bool, Stopped> {
        let switches = self.frames.iter().skip(frame).map(|frame| frame.switch);
        let mut assumptions: Vec<Lit> = switches.collect();
        let temporary = excluded.map(|excluded| {
            let switch = self.sat.fresh();
            self.sat.add_clause(excluded.iter().map(|&lit| !lit).chain([!switch]));
            switch
        });
        assumptions.extend(temporary.iter().chain(goals));
        let answer = if (self.stop)() { Answer::Unknown } else { self.sat.solve(&assumptions, UNLIMITED) };
        temporary.into_iter().for_each(|switch| self.sat.add_clause([!switch]));
        if answer == Answer::Unknown { Err(Stopped) } else { Ok(answer == Answer::Satisfiable) }
    }

    /// The solver's last solution, widened to the states in which the same inputs also make the `goals` hold.
    fn obligation(&mut self, goals: &[Lit], successor: Option<usize>) -> Result<Obligation, Stopped> {
        let inputs = self.sat.vector(self.gates.inputs());
        let values = self.gates.registers.iter().map(|register| self.sat.value(register.now) == Some(true));
        let mut cube: Cube = values.enumerate().collect();
        let given = self.inputs.iter().enumerate();
        let given = given.map(|(place, &lit)| signed(lit, crate::logic::bits::bit(&inputs, place)));
        let assumptions: Vec<Lit> = given.chain(lits(&cube, &self.now)).collect();
        let can_miss = self.is_possible(self.frames.len(), &assumptions, Some(goals))?;
        assert!(!can_miss, "a state and its inputs decide every signal");
        cube.retain(|&(register, _)| self.sat.was_needed(self.now[register]));
        Ok(Obligation { cube, inputs, successor })
    }

    fn holds_start(&self, cube: &Cube) -> bool {
        cube.iter().all(|&(register, value)| self.gates.registers[register].initial == value)
    }

    /// Takes an obligation's states out of a frame, or else gives the run that leads through them to the alarm.
    fn block(&mut self, first: Obligation, last: usize) -> Result<Option<Vectors>, Stopped> {
        let mut obligations = vec![first];
        let mut queue = BinaryHeap::from([(Reverse(last), 0)]);
        while let Some((Reverse(frame), index)) = queue.pop() {
            let cube = obligations[index].cube.clone();
            if self.holds_start(&cube) {
                let chain = std::iter::successors(Some(index), |&index| obligations[index].successor);
                return Ok(Some(Vectors::of(
                    self.inputs.len(),
                    chain.map(|index| &obligations[index].inputs),
                )));
            }
            if !self.is_possible(frame, &lits(&cube, &self.now), None)? {
                continue;
            }
            if let Some(core) = self.unreachable_core(&cube, frame)? {
                let reached = self.learn(core, frame)?;
                queue.extend((reached < last).then_some((Reverse(reached + 1), index)));
            } else {
                obligations.push(self.obligation(&lits(&cube, &self.next), Some(index))?);
                queue.extend([(Reverse(frame - 1), obligations.len() - 1), (Reverse(frame), index)]);
            }
        }
        Ok(None)
    }

    /// If no state of the frame before can step into the cube from outside it, the part of the cube that shows so.
    fn unreachable_core(&mut self, cube: &Cube, frame: usize) -> Result<Option<Cube>, Stopped> {
        if self.is_possible(frame - 1, &lits(cube, &self.next), Some(&lits(cube, &self.now)))? {
            return Ok(None);
        }
        let is_needed = |&(register, _): &(usize, bool)| self.sat.was_needed(self.next[register]);
        let mut core: Cube = cube.iter().copied().filter(is_needed).collect();
        if self.holds_start(&core) {
            core.extend(
                cube.iter().find(|&&(register, value)| self.gates.registers[register].initial != value),
            );
            core.sort_unstable();
        }
        Ok(Some(core))
    }

    /// Widens an unreachable cube, and blocks it in as late a frame as can be. Gives that frame.
    fn learn(&mut self, mut cube: Cube, mut frame: usize) -> Result<usize, Stopped> {
        for dropped in cube.clone() {
            let wider: Cube = cube.iter().copied().filter(|&entry| entry != dropped).collect();
            if wider.len() < cube.len() && !self.holds_start(&wider) {
                cube = self.unreachable_core(&wider, frame)?.unwrap_or(cube);
            }
        }
        while frame + 1 < self.frames.len()
            && let Some(core) = self.unreachable_core(&cube, frame + 1)?
        {
            (cube, frame) = (core, frame + 1);
        }
        self.add_blocked(cube, frame);
        Ok(frame)
    }

    fn add_blocked(&mut self, cube: Cube, frame: usize) {
        for earlier in &mut self.frames[1..=frame] {
            earlier.blocked.retain(|old| !cube.iter().all(|entry| old.binary_search(entry).is_ok()));
        }
        let outside = lits(&cube, &self.now).into_iter().map(|lit| !lit);
        self.sat.add_clause(outside.chain([!self.frames[frame].switch]));
        self.frames[frame].blocked.push(cube);
    }

    /// Moves each cube on to the next frame if it can. Says whether two frames have become equal.
    fn propagate(&mut self) -> Result<bool, Stopped> {
        for frame in 1..self.frames.len() - 1 {
            for cube in self.frames[frame].blocked.clone() {
                if let Some(core) = self.unreachable_core(&cube, frame + 1)? {
                    self.add_blocked(core, frame + 1);
                }
            }
            if self.frames[frame].blocked.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
