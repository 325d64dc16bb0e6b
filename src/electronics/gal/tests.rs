use std::collections::BTreeMap;

use itertools::Itertools;

use super::*;
use crate::base::Rng;

fn random_program(rng: &mut Rng, mode: Mode) -> Program {
    let term = |rng: &mut Rng| -> Term {
        let count = rng.usize(1..5);
        rng.choose_multiple(mode.columns().iter().copied(), count)
            .into_iter()
            .map(|pin| (pin, rng.bool()))
            .collect()
    };
    let mut equations = BTreeMap::new();
    for pin in mode.outputs() {
        let is_registered = matches!(mode, Mode::Registered | Mode::Versatile) && rng.bool();
        let equation = Equation {
            is_registered,
            is_active_low: rng.bool(),
            terms: (0..rng.usize(..=mode.terms(pin, is_registered))).map(|_| term(rng)).collect(),
            enable: if mode.has_enable_row(is_registered) { term(rng) } else { Term::new() },
        };
        equations.extend((rng.u8(..4) > 0).then_some((pin, equation)));
    }
    Program { mode, equations, reset: (mode == Mode::Versatile).then(|| term(rng)) }
}

#[test]
fn what_is_written_to_fuses_is_read_from_them() {
    let mut rng = Rng::with_seed(1);
    let modes = [Mode::Simple, Mode::Complex, Mode::Registered, Mode::Versatile];
    for mode in modes.into_iter().cycle().take(400) {
        let program = random_program(&mut rng, mode);
        let circuitry = Circuitry::of(&program.fuses()).unwrap();
        let sorted = |term: &Term| term.iter().copied().sorted().collect_vec();
        let in_pins = |product: &Product| {
            let factors = product.iter().map(|&(source, level)| match source {
                Source::Pin(pin) => (pin, level),
                Source::FlipFlop(pin) => (pin, level != circuitry.macrocell(pin).unwrap().inverts_q),
            });
            factors.sorted().collect_vec()
        };
        assert_eq!(circuitry.reset.as_ref().map(in_pins), program.reset.as_ref().map(sorted));
        for macrocell in &circuitry.macrocells {
            let Some(equation) = program.equations.get(&macrocell.pin) else {
                assert_eq!(
                    macrocell.enable.is_some(),
                    mode == Mode::Simple && [15, 16].contains(&macrocell.pin)
                );
                continue;
            };
            assert_eq!(macrocell.is_registered, equation.is_registered);
            assert_eq!(macrocell.inverts_sum != macrocell.inverts_q, equation.is_active_low);
            assert!(macrocell.products.iter().map(in_pins).eq(equation.terms.iter().map(sorted)));
            let has_shared_enable = mode == Mode::Registered && equation.is_registered;
            let enable = if has_shared_enable { vec![(11, false)] } else { sorted(&equation.enable) };
            assert_eq!(macrocell.enable.as_ref().map(in_pins), Some(enable));
        }
    }
}

#[test]
fn fuses_that_are_no_program_are_told_apart() {
    let complaint = |fuses: &[bool]| Circuitry::of(fuses).unwrap_err().to_string();
    assert!(complaint(&[true; 5892]).contains("blank, locked or not in its socket"));
    assert!(complaint(&[true; 5893]).contains("power-down"));
    let complex = Program { mode: Mode::Complex, equations: BTreeMap::new(), reset: None }.fuses();
    let without = |numbers: &[usize]| {
        complex.iter().enumerate().map(|(number, &fuse)| fuse && !numbers.contains(&number)).collect_vec()
    };
    assert!(complaint(&without(&[2192, 2193])).contains("no mode"));
    assert_eq!(Circuitry::of(&without(&[2121])).unwrap().undefined, [18]);
}

#[test]
fn a_marking_names_its_chip_for_minipro() {
    let command = |marking| GalChip::named(marking).unwrap().minipro_command(true, "a.jed");
    assert_eq!(command("22v10"), "minipro -p 'ATF22V10C(UES)' -w a.jed");
    assert_eq!(command("atf22v10cqz-20pu"), "minipro -p 'ATF22V10CQZ(UES)' -w a.jed");
    assert_eq!(command(" GAL16V8D-25LP"), "minipro -p GAL16V8D -w a.jed");
    assert!(GalChip::named("GAL20V8B").is_err());
}
