//! GIF's LZW compression, made quick on long runs of one colour.
//!
//! Nearly all of a frame of Life is one colour: empty space, or pixels that have not changed. A general encoder follows
//! its dictionary a pixel at a time, which takes nearly all the time of writing a GIF. This one keeps the codes for runs
//! of that colour in a list by their length, and so takes a run in one jump. Any decoder reads the result.

use crate::collections::Map;

/// GIF's codes are at most this many bits wide.
const WIDEST_CODE: u32 = 12;

/// A stream of codes, packed from the lowest bit of each byte up.
struct Codes {
    bytes: Vec<u8>,
    pending: u32,
    pending_bits: u32,
}

impl Codes {
    fn push(&mut self, code: u16, width: u32) {
        self.pending |= u32::from(code) << self.pending_bits;
        self.pending_bits += width;
        while self.pending_bits >= 8 {
            self.bytes.push(self.pending as u8);
            (self.pending, self.pending_bits) = (self.pending >> 8, self.pending_bits - 8);
        }
    }
}

/// Returns how many of the first `pixels` have `colour`.
pub(super) fn run_length(pixels: &[u8], colour: u8) -> usize {
    const BLOCK: usize = 16;
    let in_blocks = BLOCK * pixels.as_chunks().0.iter().take_while(|&&block| block == [colour; BLOCK]).count();
    in_blocks + pixels[in_blocks..].iter().take_while(|&&pixel| pixel == colour).count()
}

/// Compresses the palette indices of a frame, which are below `colours`. Runs of the colour `common` take almost no
/// time. The result starts with the minimum code size, as `gif::Encoder::write_lzw_pre_encoded_frame` expects.
pub(super) fn compress(pixels: &[u8], colours: usize, common: u8) -> Vec<u8> {
    let colour_bits = colours.next_power_of_two().ilog2().max(2);
    let (clear, end) = (1 << colour_bits, (1 << colour_bits) + 1);
    let mut codes = Codes { bytes: vec![colour_bits as u8], pending: 0, pending_bits: 0 };
    // The dictionary maps a string's code and one more pixel to the longer string's code.
    let mut dictionary = Map::<(u16, u8), u16>::default();
    // `runs[n]` is the code for n + 1 pixels of the common colour.
    let mut runs = vec![u16::from(common)];
    let (mut next_code, mut width) = (end + 1, colour_bits + 1);
    codes.push(clear, width);
    let mut rest = pixels;
    while let Some(&first) = rest.first() {
        let mut length = run_length(&rest[..runs.len().min(rest.len())], common).max(1);
        let mut code = if first == common { runs[length - 1] } else { first.into() };
        while let Some(&longer) = rest.get(length).and_then(|&pixel| dictionary.get(&(code, pixel))) {
            (code, length) = (longer, length + 1);
        }
        codes.push(code, width);
        rest = &rest[length..];
        if next_code == 1 << WIDEST_CODE {
            codes.push(clear, width);
            dictionary.clear();
            runs.truncate(1);
            (next_code, width) = (end + 1, colour_bits + 1);
            continue;
        }
        match rest.first() {
            Some(&pixel) if pixel == common && runs.last() == Some(&code) => runs.push(next_code),
            Some(&pixel) => drop(dictionary.insert((code, pixel), next_code)),
            None => {}
        }
        width += u32::from(next_code == 1 << width);
        next_code += 1;
    }
    codes.push(end, width);
    // Seven more bits push out the last byte.
    codes.push(0, 7);
    codes.bytes
}

#[test]
fn another_decoder_reads_back_every_mix_of_runs_and_noise() {
    for seed in 0..200 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let (colours, longest_run) = (rng.usize(1..=256), 1usize << rng.u32(..13));
        let (length, common) = (rng.usize(1..60_000), rng.usize(..colours) as u8);
        let run = |_| match rng.bool() {
            true => vec![common; rng.usize(1..=longest_run)],
            false => vec![rng.usize(..colours) as u8; rng.usize(1..4)],
        };
        let pixels: Vec<u8> = (0..).flat_map(run).take(length).collect();
        let compressed = compress(&pixels, colours, common);
        // This decoder fails without the end code.
        let decoded = weezl::decode::Decoder::new(weezl::BitOrder::Lsb, compressed[0]).decode(&compressed[1..]);
        assert!(decoded.unwrap() == pixels, "seed {seed}");
    }
}
