//! `life search catalysts` and `life search rules`.

use super::running::Running;
use crate::exit::{Failure, Outcome};
use crate::inputs::{check_one_stdin, split_names};
use crate::options::with;
use crate::options::{PATTERN_HELP, RangeOptions};
use crate::values;
use life::Rect;
use life::search::{Behaviour, CatalystSearch, RuleSearch, Search, SearchSymmetry, Speed, Wanted};
use life::source::Folder;
use std::path::PathBuf;

#[derive(clap::Args)]
#[group(multiple = false)]
struct HowMany {
    /// Give only the first result
    #[arg(long)]
    first: bool,
    /// Give all results. That is the default, except among more than 2^32 rules
    #[arg(long)]
    all: bool,
    /// Only count the results
    #[arg(long, conflicts_with = "output")]
    count: bool,
}

impl HowMany {
    fn apply(&self, search: impl Into<Search>) -> Search {
        let flags = [(self.first, Wanted::First), (self.all, Wanted::All), (self.count, Wanted::Count)];
        flags.into_iter().filter(|flag| flag.0).fold(search.into(), |search, flag| search.wanting(flag.1))
    }
}

/// Put still lifes or oscillators around an active pattern, so that each is hit and comes back
#[derive(clap::Args)]
#[command(after_help = "\
Each catalyst more takes about a hundred times as long; --area, --first-contact and a lower --gens help.

Examples:
  life search catalysts queen-bee --with block --gens 50 --makes self --clean
  life search catalysts herschel --with block,eater --makes glider --clean -o found.rle")]
pub struct Catalysts {
    #[arg(help = PATTERN_HELP)]
    pattern: PathBuf,
    /// The kinds of catalyst, with commas between them: any patterns, or folders of them [default: block, eater 1, 2 and 5,
    /// tub, boat, beehive, tub with tail, hook with tail]
    #[arg(long, value_name = "PATTERNS")]
    with: Vec<PathBuf>,
    /// The most catalysts in a result, up to 8 [default: 2]
    #[arg(long, value_name = "N", value_parser = values::positive::<u32>)]
    most: Option<u32>,
    /// The generation by which all are back, and have rested for 8 generations [default: 100]
    #[arg(long, value_name = "N", value_parser = values::positive::<u32>)]
    gens: Option<u32>,
    /// For how many generations in a row a catalyst may be damaged [default: 20]
    #[arg(long, value_name = "N")]
    recovery: Option<u32>,
    /// How many catalysts may vanish, or come back later than that. Only symmetric ones of up to 8 cells can [default: 0]
    #[arg(long, value_name = "N")]
    transparent: Option<u32>,
    /// The last generation at which the first catalyst may be hit
    #[arg(long, value_name = "N", value_parser = values::positive::<u32>)]
    first_contact: Option<u32>,
    /// The rectangle that holds the catalysts, whose top-left cell is X,Y. Their images under a symmetry may lie outside
    #[arg(long, value_name = "X,Y,WxH", allow_hyphen_values = true)]
    area: Option<Rect>,
    /// The symmetry of the whole: odd, even, C2_4, D2_x, ... A pattern that lacks it gets its images about (0, 0). A catalyst
    /// and its images count as one
    #[arg(long)]
    symmetry: Option<SearchSymmetry>,
    /// Keep only results in which this pattern appears untouched; `self` is the input, where it was
    #[arg(long, value_name = "PATTERN")]
    makes: Option<PathBuf>,
    /// Keep only results that leave nothing but the catalysts, what they make, and ships that fly away
    #[arg(long)]
    clean: bool,
    /// Also find results in which two catalysts in a row need help. One needs help if, without those that are hit later, a
    /// catalyst is lost within 10 generations of its hit. This can take several times as long, and changes nothing up to --most 2
    #[arg(long)]
    thorough: bool,
    /// The rule: an isotropic one of two states [default: the pattern's own]
    #[arg(long)]
    rule: Option<String>,
    #[command(flatten)]
    how_many: HowMany,
    #[command(flatten)]
    running: Running,
}

impl Catalysts {
    pub fn execute(&self) -> Outcome {
        let names: Vec<PathBuf> = self.with.iter().flat_map(|list| split_names(list, ',')).collect();
        check_one_stdin(names.iter().chain([&self.pattern]).chain(&self.makes))?;
        self.running.run(!self.how_many.count, |options, _| {
            let pattern = self.running.read(&self.pattern, self.rule.as_deref(), &options)?;
            let options = options.with_rule(pattern.rule().clone());
            let mut search = CatalystSearch::around(&pattern)?;
            for name in names {
                let files = if name.is_dir() { Folder::list(&name, &options)?.patterns } else { Vec::new() };
                for file in files.iter().chain(files.is_empty().then_some(&name)) {
                    let catalyst = self.running.read(file, None, &options)?;
                    search = search.with(&catalyst).map_err(|error| Failure::from(error).about(file.display()))?;
                }
            }
            search = with(search, self.most, CatalystSearch::with_most);
            search = with(search, self.gens, CatalystSearch::with_generations);
            search = with(search, self.recovery, CatalystSearch::with_recovery);
            search = with(search, self.transparent, CatalystSearch::with_transparent);
            search = with(search, self.first_contact, CatalystSearch::with_first_contact);
            search = self.area.iter().try_fold(search, CatalystSearch::within)?;
            search = match &self.makes {
                Some(name) if name.as_os_str() == "self" => search.making_itself(),
                Some(name) => search.making(&self.running.read(name, None, &options)?)?,
                None => search,
            };
            let search = if self.thorough { search.thoroughly() } else { search };
            let search = self.how_many.apply(if self.clean { search.cleanly() } else { search });
            Ok(with(search, self.symmetry, Search::with_symmetry))
        })
    }
}

/// Find the rules under which a pattern is a spaceship, an oscillator or a gun
#[derive(clap::Args)]
#[command(mut_arg("output", |it| it.hide(true)), mut_arg("format", |it| it.hide(true)), after_help = "\
Each result is a range of rules, under all of which the pattern has the same phases.

Examples:
  life search rules glider --totalistic --speed c/4d
  life search rules r-pentomino --kind oscillator --period 7
  life search rules r-pentomino --becomes block --min-rule B3/S2 --max-rule B34/S234")]
pub struct Rules {
    #[arg(help = PATTERN_HELP)]
    pattern: PathBuf,
    /// What the pattern is to be: spaceship, oscillator, still-life or gun [default: spaceship]
    #[arg(long)]
    kind: Option<Behaviour>,
    /// Ask instead that it turns into exactly this pattern, in any place and orientation
    #[arg(long, value_name = "PATTERN", conflicts_with_all = ["kind", "speed"])]
    becomes: Option<PathBuf>,
    /// The longest period, or the last generation for --becomes [default: 50]
    #[arg(long, value_name = "N", value_parser = values::positive::<u32>, conflicts_with = "period")]
    gens: Option<u32>,
    /// The exact period, or the generation for --becomes
    #[arg(long, value_name = "N", value_parser = values::positive::<u32>)]
    period: Option<u32>,
    /// A ship's speed, with any period: c/3, c/4d or (2,1)c/6
    #[arg(long)]
    speed: Option<Speed>,
    #[command(flatten)]
    range: RangeOptions,
    /// Give a rule up once the pattern has more cells than this
    #[arg(long, value_name = "N", value_parser = values::positive::<u32>)]
    max_population: Option<u32>,
    #[command(flatten)]
    how_many: HowMany,
    #[command(flatten)]
    running: Running,
}

impl Rules {
    pub fn execute(&self) -> Outcome {
        check_one_stdin(self.becomes.iter().chain([&self.pattern]))?;
        if self.running.product.output.is_some() {
            return Err(Failure::Usage(
                "a search for rules has no patterns to save; for a file, use --csv or --json".into(),
            ));
        }
        self.running.run(false, |options, _| {
            let mut search =
                RuleSearch::of(&self.running.read(&self.pattern, None, &options)?)?.among(self.range.range()?);
            search = with(search, self.kind, RuleSearch::being);
            if let Some(target) = &self.becomes {
                search = search.becoming(&self.running.read(target, None, &options)?)?;
            }
            search = with(search, self.gens, RuleSearch::with_generations);
            search = with(search, self.period, RuleSearch::with_period);
            search = with(search, self.speed, RuleSearch::with_speed);
            Ok(with(self.how_many.apply(search), self.max_population, Search::with_max_population))
        })
    }
}
