//! Strings of bits, kept in 64-bit words with the first bit lowest.

/// The width of the narrowest bus that holds every value up to `largest`; at least 1.
pub fn width_for(largest: usize) -> usize {
    (largest.max(1).ilog2() + 1) as usize
}

/// A word with its lowest `width` bits set.
pub fn mask(width: usize) -> u64 {
    if width >= 64 { u64::MAX } else { (1 << width) - 1 }
}

/// The same for a `width` of 1 to 128.
pub fn wide_mask(width: usize) -> u128 {
    u128::MAX >> (128 - width)
}

pub fn bit(words: &[u64], index: usize) -> bool {
    words[index / 64] >> (index % 64) & 1 == 1
}

/// `width` bits, at most 64, from bit `low` up.
pub fn field(words: &[u64], low: usize, width: usize) -> u64 {
    (to_u128(&words[low / 64..]) >> (low % 64)) as u64 & mask(width)
}

/// Any number of bits from bit `low` up.
pub fn slice(words: &[u64], low: usize, width: usize) -> Vec<u64> {
    (0..width).step_by(64).map(|done| field(words, low + done, width - done)).collect()
}

/// The first 128 bits.
pub fn to_u128(words: &[u64]) -> u128 {
    match *words {
        [] => 0,
        [low] => low.into(),
        [low, high, ..] => u128::from(high) << 64 | u128::from(low),
    }
}

pub fn from_u128(value: u128) -> [u64; 2] {
    [value as u64, (value >> 64) as u64]
}

pub fn pack(bits: impl IntoIterator<Item = bool>) -> Vec<u64> {
    let mut words = Vec::new();
    for (index, set) in bits.into_iter().enumerate() {
        words.resize(index / 64 + 1, 0);
        words[index / 64] |= u64::from(set) << (index % 64);
    }
    words
}

/// Fields side by side, the first lowest. Each is given as its words and its width.
pub fn join<W: AsRef<[u64]>>(fields: impl IntoIterator<Item = (W, usize)>) -> Vec<u64> {
    let mut joined = Vec::new();
    let mut length = 0;
    for (words, width) in fields {
        // One word more, so that the top of a shifted word always has a place.
        joined.resize((length + width).div_ceil(64) + 1, 0);
        for (index, &word) in words.as_ref().iter().take(width.div_ceil(64)).enumerate() {
            let shifted = from_u128(u128::from(word & mask(width - 64 * index)) << (length % 64));
            joined[length / 64 + index] |= shifted[0];
            joined[length / 64 + index + 1] |= shifted[1];
        }
        length += width;
    }
    joined.truncate(length.div_ceil(64));
    joined
}

/// The numbers of the bits that are set, the lowest first.
pub fn ones(mut word: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        lowest
    })
}

pub fn random(rng: &mut crate::base::Rng, width: usize) -> Vec<u64> {
    (0..width).step_by(64).map(|low| rng.u64(..) & mask(width - low)).collect()
}

/// The hexadecimal digits of a `width`-bit value, highest first.
pub fn hex(words: &[u64], width: usize) -> String {
    let digits = (0..width.div_ceil(4)).rev().map(|place| words[place / 16] >> (place % 16 * 4) & 15);
    digits.map(|digit| char::from(b"0123456789abcdef"[digit as usize])).collect()
}

/// Word `word` of the column that address line `line` makes in a truth table whose rows count up from 0.
pub fn counting(line: usize, word: usize) -> u64 {
    const WITHIN_A_WORD: [u64; 6] = [
        0xAAAA_AAAA_AAAA_AAAA,
        0xCCCC_CCCC_CCCC_CCCC,
        0xF0F0_F0F0_F0F0_F0F0,
        0xFF00_FF00_FF00_FF00,
        0xFFFF_0000_FFFF_0000,
        0xFFFF_FFFF_0000_0000,
    ];
    WITHIN_A_WORD.get(line).copied().unwrap_or_else(|| (word as u64 >> (line - 6) & 1).wrapping_neg())
}

/// Swaps the rows and columns of 64 x 64 bits, by swapping ever smaller blocks.
#[inline(always)]
pub fn transposed(mut rows: [u64; 64]) -> [u64; 64] {
    for line in (0..6).rev() {
        let size = 1 << line;
        let low_columns = !counting(line, 0);
        for block in rows.chunks_exact_mut(2 * size) {
            let (upper, lower) = block.split_at_mut(size);
            for (a, b) in upper.iter_mut().zip(lower) {
                let change = (*a >> size ^ *b) & low_columns;
                *a ^= change << size;
                *b ^= change;
            }
        }
    }
    rows
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joined_fields_slice_apart_again() {
        let mut rng = crate::base::Rng::with_seed(1);
        let fields: Vec<_> = [3, 64, 1, 130, 60, 7].map(|width| (random(&mut rng, width), width)).into();
        let joined = join(fields.clone());
        let mut low = 0;
        for (words, width) in fields {
            assert_eq!(slice(&joined, low, width), words);
            low += width;
        }
        assert_eq!(joined.len(), 5);
    }
}
