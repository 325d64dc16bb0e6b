//! Counting the semigroup's elements.
//!
//! A map is kept as its kernel, the partition of states with one image, and the image of each block. Maps
//! collapse quickly, so that is far shorter than the image of every state, and a product needs only the blocks.

use super::interner::{Id, Interner};
use super::limits::Limits;
use super::rules::{Automaton, State};
use crate::error::Result;
use crate::tools::{grouped, progress};

/// The number of maps that non-empty words give.
pub fn count(automaton: &Automaton, limits: &Limits) -> Result<usize> {
    let identity: Vec<State> = (0..automaton.states() as State).collect();
    // Blocks are numbered by their first states. Elements and merges start with their kernel's number.
    let (mut kernels, mut elements, mut merges) = (Interner::new(), Interner::new(), Interner::new());
    let mut merged: Vec<Id> = Vec::new();
    let mut element = [&halves(kernels.intern(&identity))[..], &identity].concat();
    let (mut product, mut merge, mut block_of) = (Vec::new(), Vec::new(), vec![State::MAX; identity.len()]);
    let bar = progress("counting elements", None);
    for done in 0.. {
        for images in &automaton.generators {
            for list in [&mut product, &mut merge] {
                list.clear();
                list.extend_from_slice(&element[..2]);
            }
            for &state in &element[2..] {
                let image = images[usize::from(state)];
                let block = &mut block_of[usize::from(image)];
                if *block == State::MAX {
                    *block = (product.len() - 2) as State;
                    product.push(image);
                }
                merge.push(*block);
            }
            product[2..].iter().for_each(|&image| block_of[usize::from(image)] = State::MAX);
            if product.len() < element.len() {
                let id = merges.intern(&merge) as usize;
                if id == merged.len() {
                    let finer = &kernels[Id::from(element[0]) | Id::from(element[1]) << 16];
                    let coarser: Vec<State> =
                        finer.iter().map(|&block| merge[2 + usize::from(block)]).collect();
                    merged.push(kernels.intern(&coarser));
                }
                product[..2].copy_from_slice(&halves(merged[id]));
            }
            elements.intern(&product);
        }
        limits.elements(elements.len())?;
        limits.memory(kernels.bytes() + elements.bytes() + merges.bytes())?;
        if done == elements.len() {
            break;
        }
        if done % (1 << 16) == 0 {
            bar.set_message(grouped(elements.len()));
        }
        element.clear();
        element.extend_from_slice(&elements[done as Id]);
    }
    Ok(elements.len())
}

fn halves(id: Id) -> [State; 2] {
    [id as State, (id >> 16) as State]
}
