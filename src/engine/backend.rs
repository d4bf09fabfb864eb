//! The choice of engine, and what it may use.

use crate::error::{Error, Result, quoted};
use crate::kernel::Simd;
use crate::limits::default_memory;
use crate::pattern::Pattern;
use crate::rule::Edges;
use std::fmt;
use std::num::NonZero;
use std::str::FromStr;

/// More threads than this only cost memory.
const MAX_THREADS: usize = 1024;

/// A way to advance a pattern. All give the same cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// Picks among the others, and changes during a run by what it measures.
    #[default]
    Auto,
    /// A set of live cells: slow, and simple enough to be the reference for the others.
    Sparse,
    /// A memoised quadtree, for patterns that repeat in space or time. Unbounded plane only.
    HashLife,
    /// Bit tiles that sleep when settled, for chaos and for bounded grids.
    Tiles,
    /// HashLife for opposed streams of ships. B3/S23 on the unbounded plane only.
    StreamLife,
    /// Shaders, for huge tori and dead-edged grids. Needs the Cargo feature `gpu`.
    Gpu,
}

impl Backend {
    /// Every backend but [`Auto`](Self::Auto).
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Sparse, Self::HashLife, Self::Tiles, Self::StreamLife, Self::Gpu].into_iter()
    }

    /// Whether this build has the backend, and it can run the pattern's rule and grid.
    pub fn supports(self, pattern: &Pattern) -> bool {
        self.lack(pattern).is_none() && (self != Self::Gpu || cfg!(feature = "gpu"))
    }

    /// What the backend is confined to, if the pattern lies outside that.
    fn lack(self, pattern: &Pattern) -> Option<&'static str> {
        let suits_gpu = pattern.grid().is_some_and(|grid| {
            matches!(grid.edges(), Edges::Dead | Edges::Torus) && grid.rect().is_some() && !grid.has_shift()
        });
        match self {
            Self::HashLife | Self::StreamLife if pattern.grid().is_some() => Some("on the unbounded plane"),
            Self::StreamLife if !pattern.rule().is_life() => Some("B3/S23"),
            Self::Gpu if !suits_gpu => Some("on finite grids with dead edges and on tori without a shift"),
            _ => None,
        }
    }

    pub(super) fn check(self, pattern: &Pattern) -> Result<()> {
        #[cfg(not(feature = "gpu"))]
        if self == Self::Gpu {
            return Err(built_without_gpu());
        }
        let Some(confines) = self.lack(pattern) else {
            return Ok(());
        };
        let able: Vec<String> =
            Self::all().filter(|other| other.supports(pattern)).map(|other| other.to_string()).collect();
        Err(Error::Unsupported(format!(
            "the backend {self} runs only {confines}; for {}, use auto, {}",
            pattern.rule_string(),
            able.join(", ")
        )))
    }
}

#[cfg(not(feature = "gpu"))]
pub(super) fn built_without_gpu() -> Error {
    Error::Unsupported("this build has no GPU backend; use tiles, or build with `--features gpu`".into())
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Auto => "auto",
            Self::Sparse => "sparse",
            Self::HashLife => "hashlife",
            Self::Tiles => "tiles",
            Self::StreamLife => "streamlife",
            Self::Gpu => "gpu",
        })
    }
}

impl FromStr for Backend {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let unknown =
            || Error::Invalid(format!("{} is not auto, sparse, hashlife, tiles, streamlife or gpu", quoted(name)));
        Self::all()
            .chain([Self::Auto])
            .find(|backend| backend.to_string().eq_ignore_ascii_case(name))
            .ok_or_else(unknown)
    }
}

/// What a simulation runs on. Results never depend on it.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub(crate) backend: Backend,
    pub(crate) simd: Option<Simd>,
    threads: Option<usize>,
    memory: Option<u64>,
}

impl Settings {
    /// The default is [`Backend::Auto`].
    #[must_use]
    pub fn with_backend(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }

    /// Uses from 1 to 1024 threads. The default is the number of cores available.
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads: Some(threads.clamp(1, MAX_THREADS)), ..self }
    }

    /// Caps the memory of a simulation, with room to hand its pattern back. The default is
    /// [`default_memory`].
    #[must_use]
    pub fn with_memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// The default is the best instruction set that the CPU has.
    #[must_use]
    pub fn with_simd(self, simd: Simd) -> Self {
        Self { simd: Some(simd), ..self }
    }

    pub(crate) fn threads(&self) -> usize {
        self.threads.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, NonZero::get))
    }

    pub(crate) fn memory(&self) -> u64 {
        self.memory.unwrap_or_else(default_memory)
    }

    /// With the defaults looked up, which takes system calls.
    pub(crate) fn resolved(&self) -> Self {
        self.clone().with_threads(self.threads()).with_memory(self.memory())
    }

    pub(crate) fn thread_pool(&self) -> Result<rayon::ThreadPool> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads()).build();
        pool.map_err(|error| Error::Io(std::io::Error::other(error)))
    }
}
