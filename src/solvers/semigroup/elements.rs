//! Counting the semigroup's elements.
//!
//! A map is kept as its kernel, the partition of states with one image, and the image of each block. Maps
//! collapse quickly, so that is far shorter than the image of every state, and a product needs only the blocks.

use super::interner::{Id, Interner};
use super::{Automaton, Budget, State};
use crate::base::Result;
use crate::base::text::grouped;

/// An element or a merge starts with its kernel's number, in this many entries.
const HEAD: usize = 2;

/// The number of maps that non-empty words give.
pub fn count(automaton: &Automaton, budget: &Budget) -> Result<usize> {
    let identity: Vec<State> = (0..automaton.states() as State).collect();
    let mut products = Multiplier { block_of: vec![State::MAX; identity.len()], ..Multiplier::default() };
    let mut element = [&head(products.kernels.intern(&identity))[..], &identity].concat();
    let mut elements = Interner::default();
    let progress = budget.progress.start("counting elements", None);
    for done in 0.. {
        for images in &automaton.generators {
            elements.intern(products.multiply(&element, images));
        }
        budget.elements(elements.len())?;
        budget.memory(products.kernels.bytes() + products.merges.bytes() + elements.bytes())?;
        if done == elements.len() {
            break;
        }
        if done % (1 << 16) == 0 {
            progress.status(grouped(elements.len()));
        }
        element.clear();
        element.extend_from_slice(&elements[done as Id]);
    }
    Ok(elements.len())
}

#[derive(Default)]
struct Multiplier {
    /// Each gives the block of every state. Blocks are numbered by their first states.
    kernels: Interner,
    /// Each merge is a kernel, followed by the new block that each of its blocks joins.
    merges: Interner,
    /// The kernel that each merge gives.
    merged: Vec<Id>,
    // Room to work in.
    product: Vec<State>,
    merge: Vec<State>,
    block_of: Vec<State>,
}

impl Multiplier {
    /// `element`, followed by the generator that has the given `images`.
    fn multiply(&mut self, element: &[State], images: &[State]) -> &[State] {
        for list in [&mut self.product, &mut self.merge] {
            list.clear();
            list.extend_from_slice(&element[..HEAD]);
        }
        for &state in &element[HEAD..] {
            let image = images[usize::from(state)];
            let block = &mut self.block_of[usize::from(image)];
            if *block == State::MAX {
                *block = (self.product.len() - HEAD) as State;
                self.product.push(image);
            }
            self.merge.push(*block);
        }
        for &image in &self.product[HEAD..] {
            self.block_of[usize::from(image)] = State::MAX;
        }
        if self.product.len() < element.len() {
            let kernel = self.merged_kernel();
            self.product[..HEAD].copy_from_slice(&head(kernel));
        }
        &self.product
    }

    fn merged_kernel(&mut self) -> Id {
        let merge = self.merges.intern(&self.merge) as usize;
        if merge == self.merged.len() {
            let finer = &self.kernels[Id::from(self.merge[0]) | Id::from(self.merge[1]) << State::BITS];
            let coarser: Vec<State> =
                finer.iter().map(|&block| self.merge[HEAD + usize::from(block)]).collect();
            self.merged.push(self.kernels.intern(&coarser));
        }
        self.merged[merge]
    }
}

fn head(kernel: Id) -> [State; HEAD] {
    [kernel as State, (kernel >> State::BITS) as State]
}
