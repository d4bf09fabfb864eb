//! A file that is kept up to date with a search: the JSON of its census, with the soups that are left.

use super::plan::SoupSearch;
use super::results::SoupCensus;
use super::version::Version;
use crate::error::{Error, ErrorKind, Result, printable, quoted};
use crate::format::Destination;
use crate::limits::Limits;
use crate::platform::clock::Instant;
use std::fs::File;
use std::time::Duration;

/// Saves a running search's census to a file at intervals, and resumes from that file.
pub(super) struct SoupCheckpoint {
    destination: Destination,
    interval: Duration,
    last_saved: Instant,
}

impl SoupCheckpoint {
    pub fn new(destination: Destination, interval: Duration) -> Self {
        Self { destination, interval, last_saved: Instant::now() }
    }

    /// Returns the census to continue from: the saved one if `search` can resume from it, and otherwise an empty one. A
    /// file that cannot be resumed is kept under a new name.
    pub fn resume(&mut self, search: &SoupSearch, limits: &Limits) -> Result<SoupCensus> {
        let census = self.saved_or_empty(search, limits)?;
        self.destination.guard(limits);
        Ok(census)
    }

    fn saved_or_empty(&self, search: &SoupSearch, limits: &Limits) -> Result<SoupCensus> {
        let Some(path) = self.destination.earlier_file() else {
            return Ok(SoupCensus::empty(search));
        };
        let reason = match File::open(path).map_err(Error::from).and_then(SoupCensus::from_json) {
            Ok(mut saved) if saved.is_part_of(search) && (saved.left.is_some() || saved.is_complete) => {
                // There may be more memory now.
                saved.reopen_out_of_memory();
                saved.extend_to(search.count);
                if saved.version.has_soups_of(Version::CURRENT, search) {
                    saved.version = Version::CURRENT;
                }
                let (soups, seed) = (saved.soups(), quoted(saved.prefix()));
                let note = format!("going on from {}, which holds {soups} soups of the seed {seed}", path.display());
                limits.note(printable(&note));
                return Ok(saved);
            }
            Ok(saved) if saved.is_part_of(search) => "does not say which soups are left",
            Ok(_) => "is of another search",
            // The file could not be read but may belong to this search, so leave it in place.
            Err(error) if matches!(error.kind(), ErrorKind::Memory | ErrorKind::Io(_)) => {
                return Err(error.about(path.display()));
            }
            Err(_) => "is no checkpoint of a soup search",
        };
        self.destination.back_up(reason, limits)?;
        Ok(SoupCensus::empty(search))
    }

    pub fn save_if_due(&mut self, census: &SoupCensus, limits: &Limits) {
        if self.last_saved.elapsed() >= self.interval {
            if let Err(error) = self.destination.write(|output| Ok(writeln!(output, "{}", census.to_json())?)) {
                limits.warn(format!("{error}; the search goes on"));
            }
            self.last_saved = Instant::now();
        }
    }

    /// Saves the final census. If that fails, it is rescued to another file, or as a last resort given in a warning.
    pub fn save_last(&mut self, census: &SoupCensus, limits: &Limits) -> Result<()> {
        let json = census.to_json();
        self.destination.write_result("json", |output| Ok(writeln!(output, "{json}")?)).inspect_err(|error| {
            if !matches!(error, Error::Rescued { .. }) {
                limits.warn(format!("no file could take the census, which is {json}"));
            }
        })
    }
}
