//! Encodes the few x86-64 instructions that a band needs, for AVX2 and for AVX-512.

use crate::kernel::circuit::Operation;
use crate::kernel::simd::Machine;
use iced_x86::{Code, Encoder, IcedError, Instruction, MemoryOperand, Register};

/// The vector width for which code is generated.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Width {
    Avx2,
    Avx512,
}

impl Width {
    /// Returns `None` for a machine without vectors.
    pub fn of(machine: Machine) -> Option<Self> {
        match machine {
            Machine::Portable => None,
            Machine::Avx2(_) => Some(Self::Avx2),
            Machine::Avx512(_) => Some(Self::Avx512),
        }
    }

    pub fn bytes(self) -> usize {
        self.pick(32, 64)
    }

    pub fn registers(self) -> usize {
        self.pick(16, 32)
    }

    fn pick<T>(self, avx2: T, avx512: T) -> T {
        if self == Self::Avx2 { avx2 } else { avx512 }
    }
}

/// An operand's location: a register, or an element of one of the three arrays that the generated code is given.
#[derive(Clone, Copy)]
pub(super) enum Location {
    Register(usize),
    /// An element of the input rows.
    Row(usize),
    /// An element of the output rows.
    NextRow(usize),
    /// A spill slot.
    Spill(usize),
}

/// Where generated code finds the cells of a band, and where it puts their next generation.
pub(in crate::kernel) struct Layout {
    /// The bits from one cell to the next.
    pub spacing: u32,
    /// The offset in bytes of each input row, from the row above the band to the row below it.
    pub rows: Vec<usize>,
    /// The offset in bytes of each output row.
    pub next_rows: Vec<usize>,
}

/// Appends encoded instructions to a buffer.
pub(super) struct Writer<'a> {
    width: Width,
    layout: &'a Layout,
    encoder: Encoder,
}

impl<'a> Writer<'a> {
    pub fn new(width: Width, layout: &'a Layout) -> Self {
        Self { width, layout, encoder: Encoder::new(64) }
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.write(Ok(Instruction::with(Code::Retnq)));
        self.encoder.take_buffer()
    }

    /// Writes a move, a load or a store. At least one of the locations has to be a register.
    pub fn copy(&mut self, to: Location, from: Location) {
        let load = self.width.pick(Code::VEX_Vmovdqu_ymm_ymmm256, Code::EVEX_Vmovdqu64_zmm_k1z_zmmm512);
        let store = self.width.pick(Code::VEX_Vmovdqu_ymmm256_ymm, Code::EVEX_Vmovdqu64_zmmm512_k1z_zmm);
        self.write(match (self.operand(to), self.operand(from)) {
            (Ok(to), Ok(from)) => Instruction::with2(load, to, from),
            (Ok(to), Err(from)) => Instruction::with2(load, to, from),
            (Err(to), from) => Instruction::with2(store, to, from.expect("one place is a register")),
        });
    }

    /// Writes a two-input gate. In [`Operation::AndNot`] it is `first` that is inverted, as in x86's `vpandn`.
    pub fn gate(&mut self, operation: Operation, target: usize, first: usize, second: Location) {
        let (avx2, avx512) = match operation {
            Operation::And => (Code::VEX_Vpand_ymm_ymm_ymmm256, Code::EVEX_Vpandq_zmm_k1z_zmm_zmmm512b64),
            Operation::Or => (Code::VEX_Vpor_ymm_ymm_ymmm256, Code::EVEX_Vporq_zmm_k1z_zmm_zmmm512b64),
            Operation::Xor => (Code::VEX_Vpxor_ymm_ymm_ymmm256, Code::EVEX_Vpxorq_zmm_k1z_zmm_zmmm512b64),
            Operation::AndNot => (Code::VEX_Vpandn_ymm_ymm_ymmm256, Code::EVEX_Vpandnq_zmm_k1z_zmm_zmmm512b64),
        };
        let (code, target, first) = (self.width.pick(avx2, avx512), self.register(target), self.register(first));
        self.write(match self.operand(second) {
            Ok(second) => Instruction::with3(code, target, first, second),
            Err(second) => Instruction::with3(code, target, first, second),
        });
    }

    /// Writes a `vpternlogq` with the truth table `table`. `target` is also its first operand.
    pub fn ternary(&mut self, table: u8, target: usize, second: usize, third: Location) {
        let code = Code::EVEX_Vpternlogq_zmm_k1z_zmm_zmmm512b64_imm8;
        let (target, second) = (self.register(target), self.register(second));
        self.write(match self.operand(third) {
            Ok(third) => Instruction::with4(code, target, second, third, u32::from(table)),
            Err(third) => Instruction::with4(code, target, second, third, u32::from(table)),
        });
    }

    /// Writes a shift by one cell. A left shift by one bit is written as an addition, for which CPUs have more execution units.
    pub fn shift(&mut self, is_left: bool, target: usize, source: usize) {
        let add = self.width.pick(Code::VEX_Vpaddq_ymm_ymm_ymmm256, Code::EVEX_Vpaddq_zmm_k1z_zmm_zmmm512b64);
        let left = self.width.pick(Code::VEX_Vpsllq_ymm_ymm_imm8, Code::EVEX_Vpsllq_zmm_k1z_zmmm512b64_imm8);
        let right = self.width.pick(Code::VEX_Vpsrlq_ymm_ymm_imm8, Code::EVEX_Vpsrlq_zmm_k1z_zmmm512b64_imm8);
        let (target, source) = (self.register(target), self.register(source));
        self.write(match is_left {
            true if self.layout.spacing == 1 => Instruction::with3(add, target, source, source),
            true => Instruction::with3(left, target, source, self.layout.spacing),
            false => Instruction::with3(right, target, source, self.layout.spacing),
        });
    }

    fn register(&self, number: usize) -> Register {
        self.width.pick(Register::YMM0, Register::ZMM0) + number as u32
    }

    /// Returns a location as an operand: `Ok` for a register, and `Err` for an address in memory.
    fn operand(&self, location: Location) -> Result<Register, MemoryOperand> {
        let (argument, offset) = match location {
            Location::Register(number) => return Ok(self.register(number)),
            Location::Row(row) => (Register::RDI, self.layout.rows[row]),
            Location::NextRow(row) => (Register::RSI, self.layout.next_rows[row]),
            Location::Spill(spill) => (Register::RDX, spill * self.width.bytes()),
        };
        Err(MemoryOperand::with_base_displ(argument, offset as i64))
    }

    fn write(&mut self, instruction: Result<Instruction, IcedError>) {
        let written = instruction.and_then(|instruction| self.encoder.encode(&instruction, 0));
        written.expect("every operand is of a kind that its instruction takes");
    }
}
