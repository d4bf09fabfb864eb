//! The few instructions that a band needs, in both vector widths.

use crate::kernel::circuit::Operation;
use iced_x86::{Code, Encoder, IcedError, Instruction, MemoryOperand, Register};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Width {
    Avx2,
    Avx512,
}

impl Width {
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

/// A register, or an element of one of the code's three arguments.
#[derive(Clone, Copy)]
pub(super) enum Place {
    Register(usize),
    Row(usize),
    NextRow(usize),
    Spill(usize),
}

pub(super) struct Writer {
    width: Width,
    encoder: Encoder,
}

impl Writer {
    pub fn new(width: Width) -> Self {
        Self { width, encoder: Encoder::new(64) }
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.write(Ok(Instruction::with(Code::Retnq)));
        self.encoder.take_buffer()
    }

    /// One of the places has to be a register.
    pub fn copy(&mut self, to: Place, from: Place) {
        let load = self.width.pick(Code::VEX_Vmovdqu_ymm_ymmm256, Code::EVEX_Vmovdqu64_zmm_k1z_zmmm512);
        let store = self.width.pick(Code::VEX_Vmovdqu_ymmm256_ymm, Code::EVEX_Vmovdqu64_zmmm512_k1z_zmm);
        self.write(match (self.operand(to), self.operand(from)) {
            (Ok(to), Ok(from)) => Instruction::with2(load, to, from),
            (Ok(to), Err(from)) => Instruction::with2(load, to, from),
            (Err(to), from) => Instruction::with2(store, to, from.expect("one place is a register")),
        });
    }

    /// For [`Operation::AndNot`] it is `first` that is inverted, as x86 has it.
    pub fn gate(&mut self, operation: Operation, target: usize, first: usize, second: Place) {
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

    /// `target` is the first operand too.
    pub fn ternary(&mut self, table: u8, target: usize, second: usize, third: Place) {
        let code = Code::EVEX_Vpternlogq_zmm_k1z_zmm_zmmm512b64_imm8;
        let (target, second) = (self.register(target), self.register(second));
        self.write(match self.operand(third) {
            Ok(third) => Instruction::with4(code, target, second, third, u32::from(table)),
            Err(third) => Instruction::with4(code, target, second, third, u32::from(table)),
        });
    }

    /// By one bit. To the left it is an addition, for which processors have more units.
    pub fn shift(&mut self, is_left: bool, target: usize, source: usize) {
        let add = self.width.pick(Code::VEX_Vpaddq_ymm_ymm_ymmm256, Code::EVEX_Vpaddq_zmm_k1z_zmm_zmmm512b64);
        let right = self.width.pick(Code::VEX_Vpsrlq_ymm_ymm_imm8, Code::EVEX_Vpsrlq_zmm_k1z_zmmm512b64_imm8);
        let (target, source) = (self.register(target), self.register(source));
        self.write(match is_left {
            true => Instruction::with3(add, target, source, source),
            false => Instruction::with3(right, target, source, 1u32),
        });
    }

    fn register(&self, number: usize) -> Register {
        self.width.pick(Register::YMM0, Register::ZMM0) + number as u32
    }

    /// A register, or else an address.
    fn operand(&self, place: Place) -> Result<Register, MemoryOperand> {
        let (argument, element) = match place {
            Place::Register(number) => return Ok(self.register(number)),
            Place::Row(row) => (Register::RDI, row),
            Place::NextRow(row) => (Register::RSI, row),
            Place::Spill(spill) => (Register::RDX, spill),
        };
        Err(MemoryOperand::with_base_displ(argument, (element * self.width.bytes()) as i64))
    }

    fn write(&mut self, instruction: Result<Instruction, IcedError>) {
        let written = instruction.and_then(|instruction| self.encoder.encode(&instruction, 0));
        written.expect("every operand is of a kind that its instruction takes");
    }
}
