//! The fast paths, in windows of any size, must read any bytes as the state machine alone does.
#![no_main]

use dungeon_core::internal::{Form, InstructionSet, Machine, Rules};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [choices, step, text @ ..] = data else { return };
    let form = if choices & 1 == 0 { Form::Tolerant } else { Form::Canonical { max_side: 99 } };
    let rules = Rules { form, band_bytes: None, ..Rules::default() };
    let sets = InstructionSet::all();
    let instructions = sets[usize::from(choices >> 2) % sets.len()];
    let machine = Machine { instructions, parallel: choices & 2 != 0 };
    let fast = Rules { machine, band_bytes: Some(100), ..rules };
    let step = if *step == 0 { usize::MAX } else { usize::from(*step).pow(2) };
    assert_eq!(fast.transcript(text, step), rules.transcript(text, usize::MAX));
});
