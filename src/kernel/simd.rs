//! The instruction sets that the kernel can use, their detection, and the dispatch to one of them.

use super::vector::SimdRoutine;
use crate::error::{Error, Result, quoted};
use std::fmt;
use std::str::FromStr;

/// An instruction set that the kernel can run on. Results never depend on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Simd {
    /// Plain 64-bit words, on any CPU.
    Portable,
    /// x86-64 with AVX2.
    Avx2,
    /// x86-64 with AVX-512.
    Avx512,
    /// 64-bit Arm.
    Neon,
    /// WebAssembly, where the library was built with that feature.
    Simd128,
}

/// All instruction sets, slowest first.
const ALL: [Simd; 5] = [Simd::Portable, Simd::Simd128, Simd::Neon, Simd::Avx2, Simd::Avx512];

impl Simd {
    /// Returns the instruction sets that this CPU has, slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        ALL.into_iter().filter(|&simd| Machine::detect(simd).is_some())
    }
}

impl fmt::Display for Simd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Portable => "portable",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
            Self::Neon => "neon",
            Self::Simd128 => "simd128",
        })
    }
}

impl Simd {
    /// The instruction set that the environment variable `LIFE_SIMD` names, if it is set.
    pub fn from_environment() -> Result<Option<Self>> {
        let name = std::env::var("LIFE_SIMD").ok().filter(|name| !name.is_empty());
        name.map(|name| name.parse().map_err(|error: Error| error.about("LIFE_SIMD"))).transpose()
    }
}

impl FromStr for Simd {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let unknown = || Error::Invalid(format!("{} is not portable, avx2, avx512, neon or simd128", quoted(name)));
        ALL.into_iter().find(|simd| simd.to_string().eq_ignore_ascii_case(name)).ok_or_else(unknown)
    }
}

/// An instruction set that this CPU is known to have.
#[derive(Clone, Copy)]
pub(super) enum Machine {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(super::avx2::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(super::avx512::Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(super::neon::Neon),
    #[cfg(target_feature = "simd128")]
    Simd128,
}

impl Machine {
    /// Detects the `wanted` instruction set, or else the fastest that there is. Fails if the CPU lacks the wanted one.
    pub fn new(wanted: Option<Simd>) -> Result<Self> {
        let simd = wanted.or(Simd::available().last()).unwrap_or(Simd::Portable);
        Self::detect(simd).ok_or_else(|| {
            let available: Vec<String> = Simd::available().map(|simd| simd.to_string()).collect();
            Error::Unsupported(format!("this CPU does not have {simd}; it has {}", available.join(", ")))
        })
    }

    fn detect(simd: Simd) -> Option<Self> {
        match simd {
            // A WebAssembly build with `simd128` leaves the portable code out, as it would only make the module larger.
            Simd::Portable if !cfg!(target_feature = "simd128") => Some(Self::Portable),
            #[cfg(target_arch = "x86_64")]
            Simd::Avx2 => super::avx2::Avx2::detect().map(Self::Avx2),
            #[cfg(target_arch = "x86_64")]
            Simd::Avx512 => super::avx512::Avx512::detect().map(Self::Avx512),
            #[cfg(target_arch = "aarch64")]
            Simd::Neon => super::neon::Neon::detect().map(Self::Neon),
            #[cfg(target_feature = "simd128")]
            Simd::Simd128 => Some(Self::Simd128),
            _ => None,
        }
    }

    /// Returns whether one register holds eight rows, as only AVX-512's does.
    #[inline(always)]
    pub fn holds_eight_rows(self) -> bool {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => true,
            _ => false,
        }
    }

    /// Returns whether [`Vector::look_up`](super::vector::Vector::look_up) takes only a few instructions.
    pub fn shuffles_bytes(self) -> bool {
        !matches!(self, Self::Portable) && !cfg!(target_family = "wasm")
    }

    /// Runs the copy of a routine that is compiled for this instruction set.
    #[inline(always)]
    pub fn run<R: SimdRoutine>(self, routine: R) -> R::Output {
        match self {
            Self::Portable if cfg!(target_feature = "simd128") => unreachable!("it is never detected"),
            Self::Portable => super::portable::run(routine),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(machine) => machine.run(routine),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(machine) => machine.run(routine),
            #[cfg(target_arch = "aarch64")]
            Self::Neon(machine) => machine.run(routine),
            #[cfg(target_feature = "simd128")]
            Self::Simd128 => super::simd128::run(routine),
        }
    }
}
