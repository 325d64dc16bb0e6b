//! The steady voltages and currents of a small network, by nodal analysis and Newton's method.

use nalgebra::{DMatrix, DVector};

/// kT/q at 27 C.
const THERMAL_VOLTS: f64 = 0.025_865;
/// Every node is tied to ground by this conductance, so that the equations can be solved even if it floats.
const LEAST_SIEMENS: f64 = 1e-12;
/// No node moves further than this in one of Newton's steps.
const LARGEST_STEP_VOLTS: f64 = 0.25;
const SETTLED_VOLTS: f64 = 1e-7;
const MOST_STEPS: usize = 400;

/// Shockley's diode, behind a resistance.
#[derive(Clone, Copy, Debug)]
pub struct Junction {
    pub saturation_amps: f64,
    pub emission: f64,
    pub series_ohms: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum End {
    /// A node whose voltage is sought.
    Node(usize),
    /// A rail, or the inside of an output.
    Held { volts: f64 },
}

#[derive(Clone, Copy, Debug)]
pub enum Law {
    Resistor {
        ohms: f64,
    },
    /// A resistor that conducts only forwards.
    OneWay {
        ohms: f64,
    },
    Diode(Junction),
}

/// Its current counts as positive from `from` to `to`.
#[derive(Clone, Copy, Debug)]
pub struct Branch {
    pub from: End,
    pub to: End,
    pub law: Law,
}

pub struct Solution {
    /// By node.
    pub volts: Vec<f64>,
    /// By branch.
    pub amps: Vec<f64>,
    /// For small changes: the volts at one node for each ampere pushed into another.
    pub ohms: DMatrix<f64>,
}

impl Law {
    /// The current at a voltage, and its slope there.
    fn current(self, volts: f64) -> [f64; 2] {
        match self {
            Self::OneWay { .. } if volts < 0.0 => [0.0, 0.0],
            Self::Resistor { ohms } | Self::OneWay { ohms } => [volts / ohms, 1.0 / ohms],
            Self::Diode(junction) => junction.current(volts),
        }
    }
}

impl Junction {
    fn current(self, volts: f64) -> [f64; 2] {
        let scale = self.emission * THERMAL_VOLTS;
        // Newton's method for the junction's own voltage. From above it cannot overshoot.
        let most_amps = volts.max(0.0) / self.series_ohms;
        let mut inner = volts.min(scale * (most_amps / self.saturation_amps).ln_1p());
        loop {
            let amps = self.saturation_amps * (inner / scale).exp_m1();
            let siemens = (amps + self.saturation_amps) / scale;
            let step = (inner + amps * self.series_ohms - volts) / (1.0 + siemens * self.series_ohms);
            if step < SETTLED_VOLTS / 1e3 {
                return [amps, siemens / (1.0 + siemens * self.series_ohms)];
            }
            inner -= step;
        }
    }
}

impl End {
    pub fn volts(self, nodes: &[f64]) -> f64 {
        match self {
            Self::Node(node) => nodes[node],
            Self::Held { volts } => volts,
        }
    }
}

/// `None` if the voltages do not settle.
pub fn solve(nodes: usize, branches: &[Branch]) -> Option<Solution> {
    let mut volts = DVector::zeros(nodes);
    for _ in 0..MOST_STEPS {
        let mut inflow = -LEAST_SIEMENS * &volts;
        let mut siemens = DMatrix::from_diagonal_element(nodes, nodes, LEAST_SIEMENS);
        let mut amps = Vec::new();
        for branch in branches {
            let [current, slope] =
                branch.law.current(branch.from.volts(volts.as_slice()) - branch.to.volts(volts.as_slice()));
            amps.push(current);
            for (end, other, sign) in [(branch.from, branch.to, -1.0), (branch.to, branch.from, 1.0)] {
                let End::Node(node) = end else { continue };
                inflow[node] += sign * current;
                siemens[(node, node)] += slope;
                if let End::Node(other) = other {
                    siemens[(node, other)] -= slope;
                }
            }
        }
        if nodes == 0 {
            return Some(Solution { volts: Vec::new(), amps, ohms: siemens });
        }
        let step = response(siemens.clone(), inflow.clone())?;
        if step.iter().zip(&inflow).all(|(&volts, &amps)| is_settled(volts, amps)) {
            return Some(Solution {
                volts: volts.as_slice().to_vec(),
                amps,
                ohms: siemens.lu().try_inverse()?,
            });
        }
        volts += step.map(|step| step.clamp(-LARGEST_STEP_VOLTS, LARGEST_STEP_VOLTS));
    }
    None
}

/// The volts with which the nodes answer the `amps` that are pushed into them.
///
/// This is Gauss's elimination, passing over the zeros: a node has few neighbours, so it is many times as fast as a dense LU.
/// Conductances are symmetric and their diagonal dominates, so no pivots need choosing.
fn response(mut siemens: DMatrix<f64>, mut amps: DVector<f64>) -> Option<DVector<f64>> {
    let nodes = amps.len();
    for pivot in 0..nodes {
        let neighbours: Vec<usize> =
            (pivot + 1..nodes).filter(|&node| siemens[(node, pivot)] != 0.0).collect();
        for &node in &neighbours {
            let share = siemens[(node, pivot)] / siemens[(pivot, pivot)];
            amps[node] -= share * amps[pivot];
            for &other in &neighbours {
                siemens[(other, node)] -= share * siemens[(other, pivot)];
            }
        }
    }
    siemens.tr_solve_lower_triangular(&amps)
}

/// Rounding keeps a floating node moving, but with no current to speak of.
fn is_settled(step_volts: f64, unbalanced_amps: f64) -> bool {
    step_volts.abs() < SETTLED_VOLTS || unbalanced_amps.abs() < LEAST_SIEMENS
}
