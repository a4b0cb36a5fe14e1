//! Ways to damage a file.

use xxhash_rust::xxh3::xxh3_64_with_seed;

const NUMBERS: &str = "0 1 2 3 -1 0.5 255 5121 65536 16000 2147483647 4294967295 4e9 18446744073709551615 \
    1e-45 1e-30 1e-320 1e12 1e30 -1e30 3e38 1e39 1e308 nan inf";
const WORDS: [u32; 10] = [0, 1, 255, 16_000, 65_535, 1 << 24, (1 << 30) - 2, i32::MAX as u32, 1 << 31, u32::MAX];
const FLOATS: [f32; 6] = [1e-45, 1e-30, 1e29, f32::MAX, f32::NEG_INFINITY, f32::NAN];

struct Dice {
    seed: u64,
    throws: u64,
}

impl Dice {
    fn below(&mut self, end: usize) -> usize {
        self.throws += 1;
        (xxh3_64_with_seed(&self.throws.to_le_bytes(), self.seed) % end as u64) as usize
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }
}

/// `intact` after one to three changes.
pub fn damaged(intact: &[u8], case: u64) -> Vec<u8> {
    let (mut bytes, mut dice) = (intact.to_vec(), Dice { seed: xxh3_64_with_seed(intact, case), throws: 0 });
    let is_text = str::from_utf8(intact).is_ok();
    for _ in 0..dice.pick(&[1, 1, 2, 3]) {
        if !bytes.is_empty() {
            change(&mut bytes, is_text, &mut dice);
        }
    }
    bytes
}

fn change(bytes: &mut Vec<u8>, is_text: bool, dice: &mut Dice) {
    let at = dice.below(bytes.len());
    let (piece, word) = (at..bytes.len().min(at + 1 + dice.below(40)), at..bytes.len().min(at + 4));
    match dice.below(12) {
        0 => bytes.truncate(at),
        1 => _ = bytes.drain(piece),
        2 => _ = bytes.splice(at..at, bytes[piece].to_vec()),
        3 => bytes[at] = dice.below(256) as u8,
        4 => bytes[at] ^= 1 << dice.below(8),
        5 | 6 if !is_text => bytes[word.clone()].copy_from_slice(&dice.pick(&WORDS).to_le_bytes()[..word.len()]),
        7 if !is_text => bytes[word.clone()].copy_from_slice(&dice.pick(&WORDS).to_be_bytes()[..word.len()]),
        8 if !is_text => bytes[word.clone()].copy_from_slice(&dice.pick(&FLOATS).to_le_bytes()[..word.len()]),
        9 if !is_text => bytes[at] = dice.below(12) as u8,
        _ => replace_number(bytes, is_text, dice),
    }
}

/// Within a binary file the length is kept, so that the damage gets past the container.
fn replace_number(bytes: &mut Vec<u8>, is_text: bool, dice: &mut Dice) {
    let is_start = |&at: &usize| bytes[at].is_ascii_digit() && (at == 0 || b" \n[:/-".contains(&bytes[at - 1]));
    let starts: Vec<_> = (0..bytes.len()).filter(is_start).collect();
    if starts.is_empty() {
        return;
    }
    let (start, number) = (dice.pick(&starts), dice.pick(&NUMBERS.split(' ').collect::<Vec<_>>()));
    let length = bytes[start..].iter().take_while(|byte| byte.is_ascii_digit() || **byte == b'.').count();
    if is_text {
        bytes.splice(start..start + length, number.bytes());
    } else {
        bytes[start..start + length].fill_with(|| dice.pick(b"0129"));
    }
}
