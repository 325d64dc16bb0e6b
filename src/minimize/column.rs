//! A signal's value on every row of a problem, a bit for each.

use std::ops::{BitAnd, BitOr, BitXor, Not};

/// As many rows as one vector instruction takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(32))]
pub struct Block([u64; 4]);

pub type Column = Vec<Block>;
/// Some rows as the blocks that hold any of them, each with its number.
pub type SparseRows = Vec<(usize, Block)>;

impl Block {
    pub const ROWS: usize = 256;
    pub const NONE: Self = Self([0; 4]);
    pub const ALL: Self = Self([u64::MAX; 4]);

    #[inline(always)]
    pub fn splat(value: bool) -> Self {
        Self([u64::from(value).wrapping_neg(); 4])
    }

    #[inline(always)]
    pub fn any(self) -> bool {
        self.0[0] | self.0[1] | self.0[2] | self.0[3] != 0
    }

    /// `yes` on its own rows, and `no` on the others.
    #[inline(always)]
    pub fn select(self, yes: Self, no: Self) -> Self {
        no ^ self & (yes ^ no)
    }

    /// Only its first row.
    #[inline(always)]
    pub fn lowest(self) -> Self {
        let mut lowest = Self::NONE;
        if let Some(index) = self.0.iter().position(|&word| word != 0) {
            lowest.0[index] = 1 << self.0[index].trailing_zeros();
        }
        lowest
    }

    #[inline(always)]
    pub fn hash(self) -> u32 {
        let [a, b, c, d] = self.0;
        let folded = a ^ b.rotate_left(13) ^ c.rotate_left(29) ^ d.rotate_left(47);
        // Fibonacci hashing: the factor is 2^64 over the golden ratio, and the top bits are the best mixed.
        (folded.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 48) as u32
    }

    #[inline(always)]
    pub fn count(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }
}

macro_rules! bitwise {
    ($name:ident, $method:ident) => {
        impl $name for Block {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                let (Self(a), Self(b)) = (self, other);
                Self([a[0].$method(b[0]), a[1].$method(b[1]), a[2].$method(b[2]), a[3].$method(b[3])])
            }
        }
    };
}

bitwise!(BitAnd, bitand);
bitwise!(BitOr, bitor);
bitwise!(BitXor, bitxor);

impl Not for Block {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self::ALL
    }
}

#[inline(always)]
pub fn get(column: &[Block], row: usize) -> bool {
    column[row / Block::ROWS].0[row % Block::ROWS / 64] >> (row % 64) & 1 == 1
}

#[inline(always)]
pub fn set(column: &mut [Block], row: usize) {
    column[row / Block::ROWS].0[row % Block::ROWS / 64] |= 1 << (row % 64);
}

/// The rows that are set.
pub fn rows(column: &[Block]) -> impl Iterator<Item = usize> {
    let words = column.iter().flat_map(|block| block.0).enumerate();
    words.flat_map(|(index, word)| crate::logic::bits::ones(word).map(move |bit| 64 * index + bit))
}

#[inline(always)]
pub fn any(column: &[Block]) -> bool {
    column.iter().any(|block| block.any())
}

#[inline(always)]
pub fn combine(a: &[Block], b: &[Block], how: impl Fn(Block, Block) -> Block) -> Column {
    a.iter().zip(b).map(|(&a, &b)| how(a, b)).collect()
}

/// An incompletely specified function on one block of rows: its on-set and its off-set. Other rows are don't-cares.
#[derive(Clone, Copy, Default)]
pub struct CareSet {
    pub on: Block,
    pub off: Block,
}

impl CareSet {
    #[inline(always)]
    pub fn inverted_if(self, condition: bool) -> Self {
        if condition { Self { on: self.off, off: self.on } } else { self }
    }

    /// The same care set, restricted to some rows.
    #[inline(always)]
    pub fn within(self, rows: Block) -> Self {
        Self { on: self.on & rows, off: self.off & rows }
    }

    /// What a signal must be for its exclusive or with `other` to meet this.
    #[inline(always)]
    pub fn xor(self, other: Block) -> Self {
        Self { on: other.select(self.off, self.on), off: other.select(self.on, self.off) }
    }
}

/// Whether a signal must be inverted to meet the care sets; `None` if it meets them in neither polarity.
#[inline(always)]
pub fn meets(value: &[Block], care_sets: &[CareSet]) -> Option<bool> {
    let (mut plain, mut inverted) = (true, true);
    for (&value, care_set) in value.iter().zip(care_sets) {
        plain &= !value.select(care_set.off, care_set.on).any();
        inverted &= !value.select(care_set.on, care_set.off).any();
        if !plain && !inverted {
            return None;
        }
    }
    Some(!plain)
}
