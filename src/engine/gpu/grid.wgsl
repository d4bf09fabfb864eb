// Reading and writing the grid. `shader.rs` puts the constants before this and the rule after it.

const WORDS = (WIDTH + 31u) / 32u;

struct Span { generations: u32, from_odd: u32, unused: vec2u }

@group(0) @binding(0) var<storage, read> before: array<u32>;
@group(0) @binding(1) var<storage, read_write> after: array<u32>;
@group(0) @binding(2) var<uniform> span: Span;
@group(0) @binding(3) var<storage, read_write> faults: atomic<u32>;

// How to read one column of words from the grid. The column may lie just beyond an edge, and then only the HALO cells
// next to the grid have to be right.
struct Tap {
    word: u32,
    skip: u32,     // Bits to drop at the start, which the next word makes up for.
    raise: u32,
    columns: u32,  // The bits that can be alive.
}

// Returns how to read the words of column `word`, which may be -1 or past the last one.
fn tap(word: i32) -> Tap {
    if !WRAPS {
        let inside = u32(clamp(i32(WIDTH) - 32 * word, 0, 32));
        return Tap(min(u32(word), WORDS - 1u), 0u, 0u, select(0u, extractBits(0xffffffffu, 0u, inside), word >= 0));
    }
    if WIDTH % 32u == 0u {
        return Tap(u32(word + i32(WORDS)) % WORDS, 0u, 0u, 0xffffffffu);
    }
    let column = select(32u * u32(word) % WIDTH, (WIDTH - HALO % WIDTH) % WIDTH, word < 0);
    return Tap(column / 32u, column % 32u, select(0u, 32u - HALO, word < 0), 0xffffffffu);
}

// Reads the word of row `y`. Beyond the grid, a torus wraps and dead edges give zeros.
fn fetch(source: Tap, y: i32) -> u32 {
    if !WRAPS && u32(y) >= HEIGHT {
        return 0u;
    }
    let row = u32(y + i32((HALO + HEIGHT - 1u) / HEIGHT * HEIGHT)) % HEIGHT * WORDS;
    var cells = before[row + source.word];
    if WRAPS && WIDTH % 32u != 0u && source.skip != 0u {
        cells = (cells >> source.skip) | (before[row + min(source.word + 1u, WORDS - 1u)] << (32u - source.skip));
    }
    return (cells << source.raise) & source.columns;
}

// Writes a word of the next grid, unless row `y` is beyond the edge.
fn keep(word: i32, y: i32, cells: u32) {
    if u32(y) < HEIGHT {
        after[u32(y) * WORDS + u32(word)] = cells;
    }
}

// Returns the word that straddles two neighbours: the east half of `west` and the west half of `east`.
fn join(west: u32, east: u32) -> u32 {
    return (west >> 16u) | (east << 16u);
}
