//! The examples in `--help`.

use clap::Command;
use itertools::Itertools;

/// One example on a line. Each is shown in the help of the command that its first words name.
const EXAMPLES: &str = "\
tictactoe build
tictactoe build --form logic --cover reachable -o small
tictactoe verify
tictactoe verify --rtl mine.v --vcd failure.vcd
tictactoe verify --level bitstream --board icestick --io pins
tictactoe rom
tictactoe rom --chip SST39SF040 --data-order 7,6,5,4,3,2,1,0
tictactoe wiring --style minimal
tictactoe wiring --panel hall --chip AT28C256-15PU --decoder 138
tictactoe pcb --panel hall
tictactoe pcb --levels
tictactoe gal --cover reachable
tictactoe pcb --from my-wiring -o my-board
tictactoe verify --level pcb --panel header
tictactoe fpga --board icestick --upload
tictactoe fpga --board tangnano9k --io hdmi
tictactoe fpga --io video --pmod dvi
tictactoe fpga --board ulx3s --io hdmi --verilog-only
tictactoe verify --io video --level bitstream --frame board.png
tictactoe minimize --cost lut4 --cover reachable
tictactoe move X...O...X
tictactoe play --first machine --simulate
tictactoe charts
tictactoe audit dump.bin
game solve tapatan
game solve my-rules.toml
game move hexapawn OOO.X.X.X
game move kalah 0,3,3,0,2,2,2,0 --skill middle
game play hexapawn --first machine
game play nim --skill easy
game charts hexapawn
game build tapatan --form logic
game verify connect4 --cover reachable
game rom hexapawn
game audit hexapawn dump.bin
game wiring connect4 --panel switches
game pcb hexapawn
game pcb nim --levels
game gal pong-hau-ki
game fpga connect4 --cover reachable
game minimize hexapawn --cost lut4
ca run --rule 30 --steps 20
ca run --init F --steps 200 --window -40..80 -o glider.png
ca run --init '0|1|0' --steps 1073741824 --last --window -60..1
ca find marker --init A+e+e+C1
ca find --period --init Ebar
ca find --rule 128 --init '0|1111|0' --converge '0||0'
ca build --rule 110 --width 256
ca verify --larsson 2,1 --width 100 --edge zero
ca rom --width 16
ca audit dump.bin --width 16
ca wiring --rule 90 --width 4 --style gates
ca pcb --rule 90 --width 8
ca gal --rule 90 --width 8
ca fpga --board icestick --width 128
ca fpga --board icestick --io video --init F
ca fpga --io pins --rate 10
life run --pattern gun.rle --size 160x120 --steps 300 -o gun.png
life run --rule B36/S23 --size 4096x4096 --random 7 --steps 1000 -o soup.rle
life build --size 32x32 --edge dead
life verify --rule B36/S23 --pattern glider.rle
life rom --size 4x4
life audit dump.bin --size 4x4
life wiring --edge dead
life pcb --edge dead
life gal --size 3x3 --edge dead
life fpga --io video --pattern gun.rle
life fpga --board tangnano9k --io hdmi
life fpga --board icestick --size 8x8
life minimize --cost lut4
takeaway solve 9 4 1 --larsson 1,0 --init '0|0110100111|0'
takeaway play 12 6 2
takeaway map
takeaway trace --larsson 1,0 --init F
takeaway locate --larsson 1,0 --init e+e+e+e+e+e+C1+e+e+A
takeaway path 9 4 1 --larsson 1,0 --init '0|0110100111|0' --check '2,2 0,1 0,1'
takeaway build --max-x 31 --max-y 15
takeaway verify --larsson 1,0
takeaway rom --init '0||1'
takeaway minimize --cost lut4
takeaway audit dump.bin
takeaway wiring
takeaway pcb
takeaway gal --max-x 7 --max-y 7
takeaway fpga --io pins
triangle solve 7 3 1 --larsson 1,0 --init '0|0110100111|0'
triangle play 8 6 1
triangle map --larsson 1,0 --init F -o map.png
triangle trace --larsson 1,0 --init F
triangle locate --larsson 1,0 --init C1+e+e+A --glider F
triangle path 8 6 1
triangle build --max-x 15 --max-y 7
triangle verify --larsson 2,1
triangle rom --init '0|0110100111|0'
triangle minimize --cost lut4
triangle audit dump.bin
triangle wiring
triangle pcb
triangle gal --max-x 7 --max-y 7
triangle fpga
tetris analyze --elements
tetris analyze --size 3x4 --variant periodic --witnesses
tetris compute majority.csv --values 10110
tetris play --variant periodic
tetris build --form cascade
tetris verify --form cascade --variant periodic
tetris rom --size 3x4
tetris audit dump.bin
tetris wiring
tetris pcb
tetris gal
tetris fpga --board icestick
automaton analyze generators.json --dot skeleton.dot --gap generators.g
automaton compute five_states.json majority.csv
automaton build generators.json --form cascade
automaton verify generators.json --form cascade
automaton rom generators.json
automaton audit generators.json dump.bin
automaton wiring generators.json --style gates
automaton pcb generators.json
automaton gal generators.json
automaton fpga generators.json --io pins
table build decoder.csv --form logic
table verify decoder.csv --level wiring
table verify --from my-board
table rom microcode.pla --chip 28C256
table wiring decoder.csv -o my-board
table pcb decoder.csv
table gal decoder.csv --chip 16V8
table fpga decoder.csv --io pins
table minimize decoder.csv --cost chips
table minimize function.truth --cost and --effort 3000 --seed 2
table minimize record.aig --cost and
table minimize adder.csv --exact
table audit decoder.csv dump.bin
table rom microcode.csv --unlisted off
verilog rom microcode.v --chip 28C256
verilog wiring display.v --style gates
verilog wiring program_counter.v --panel none -o my-board
verilog wiring traffic_light.v --only 00,14,74 --clock 2
verilog pcb td4.v --panel switches
verilog pcb decoder.v --style gal
verilog gal decoder.v
verilog gal decoder.v --chip 22V10 --pin phi2=1 --pin 'a[15]=2'
verilog fpga traffic_light.v --board icestick --io pins
verilog build traffic_light.v
verilog verify solution.v --rtl first.v second.v --top alu
verilog verify --from my-board
verilog minimize display.v --cost lut4
verilog audit microcode.v dump.bin
verilog audit decoder.v dump.jed
doctor
boards
chips
completions bash";

pub fn attach(command: Command) -> Command {
    decorate(command, &[])
}

/// A group of commands shows the first example of each.
fn decorate(command: Command, path: &[&str]) -> Command {
    let own = EXAMPLES.lines().filter(|line| line.split(' ').take(path.len()).eq(path.iter().copied()));
    let shown = if command.has_subcommands() {
        own.unique_by(|line| line.split(' ').nth(path.len())).collect_vec()
    } else {
        own.collect()
    };
    let shown = shown.iter().map(|line| format!("  ludogate {line}")).join("\n");
    let command = if shown.is_empty() { command } else { command.after_help(format!("Examples:\n{shown}")) };
    command.mut_subcommands(|below| {
        let name = below.get_name().to_owned();
        decorate(below, &[path, &[&name]].concat())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_has_an_example_and_every_example_parses() {
        let command = crate::cli::command();
        command.clone().debug_assert();
        for line in EXAMPLES.lines() {
            command.clone().try_get_matches_from(shlex::split(&format!("ludogate {line}")).unwrap()).unwrap();
        }
        for design in command.get_subcommands() {
            for verb in design.get_subcommands().filter(|verb| !verb.is_hide_set()).chain([design]) {
                assert!(verb.get_after_help().unwrap().to_string().contains("ludogate"), "{design} {verb}");
            }
        }
    }
}
