//! What each pair is held to: the top of the file, then the command line, then each `[[pairs]]` that matches it.

mod file;

use std::path::{Path, PathBuf};

use anyhow::Result;
use radixel::Rect;

use self::file::Config;
use super::entry::Entry;
use super::gates::{self, Gate};
use super::ignoring::{self, Ignored};
use super::masks::Masks;
use super::pairing::Paired;
use super::patterns::NamePattern;
use super::text;
use crate::console::{notice, notice_about, printable};

#[derive(clap::Args)]
#[group(skip)]
pub(crate) struct Options {
    #[command(flatten)]
    gates: gates::Options,
    #[command(flatten)]
    ignoring: ignoring::Options,
    /// Read these settings from a TOML file, which may give some pairs their own
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Take only the pairs whose names match, such as 'checkout/*'. May be given several times
    #[arg(long, value_name = "GLOB", value_parser = NamePattern::parse)]
    only: Vec<NamePattern>,
    /// Leave out the pairs whose names match. May be given several times
    #[arg(long, value_name = "GLOB", value_parser = NamePattern::parse)]
    exclude: Vec<NamePattern>,
}

#[derive(Default)]
struct Rule {
    /// With none, it is for every pair.
    patterns: Vec<NamePattern>,
    gates: gates::Options,
    ignoring: ignoring::Options,
}

pub(crate) struct Settings {
    /// A later one overrides an earlier.
    rules: Vec<Rule>,
    only: Vec<NamePattern>,
    exclude: Vec<NamePattern>,
    config: Option<PathBuf>,
    /// For each rule, once the pairs are known.
    masks: Vec<Option<Masks>>,
}

impl Options {
    pub(crate) fn read(&self) -> Result<Settings> {
        let Config { base, rules, only, exclude } =
            self.config.as_deref().map(Config::read).transpose()?.unwrap_or_default();
        let (gates, ignoring) = (self.gates.clone(), self.ignoring.clone());
        let shared = base.gates.clone().overridden_by(&gates);
        shared.note_idle(&shared);
        for rule in &rules {
            shared.clone().overridden_by(&rule.gates).note_idle(&rule.gates);
        }
        Ok(Settings {
            rules: [base, Rule { patterns: Vec::new(), gates, ignoring }]
                .into_iter()
                .chain(rules)
                .collect(),
            only: if self.only.is_empty() { only } else { self.only.clone() },
            exclude: [exclude, self.exclude.clone()].concat(),
            config: self.config.clone(),
            masks: Vec::new(),
        })
    }
}

impl Rule {
    fn is_for(&self, name: &Path) -> bool {
        self.patterns.is_empty() || self.patterns.iter().any(|pattern| pattern.matches(name))
    }
}

impl Settings {
    /// The files and folders of masks.
    pub(crate) fn mask_paths(&self) -> impl Iterator<Item = &Path> {
        self.rules.iter().filter_map(|rule| rule.ignoring.mask.as_deref())
    }

    /// Every file and folder that they are read from.
    pub(crate) fn files(&self) -> impl Iterator<Item = &Path> {
        self.mask_paths()
            .chain(self.config.as_deref())
            .chain(self.masks.iter().flatten().flat_map(Masks::files))
    }

    /// Finds the masks of `pairs`, chosen or not, and says what applies to none of them.
    pub(crate) fn meet(&mut self, pairs: &[Paired]) -> Result<()> {
        let names: Vec<_> = pairs.iter().map(|pair| pair.name.as_path()).collect();
        let patterns = self
            .rules
            .iter()
            .flat_map(|rule| &rule.patterns)
            .chain(&self.only)
            .chain(&self.exclude);
        for pattern in patterns.filter(|pattern| !names.iter().any(|name| pattern.matches(name))) {
            notice(&printable(&format!("no pair's name matches `{}`", pattern.as_str())));
        }
        let find = |rule: &Rule| {
            rule.ignoring.mask.as_deref().map(|path| Masks::find(path, &names)).transpose()
        };
        self.masks = self.rules.iter().map(find).collect::<Result<_>>()?;
        Ok(())
    }

    pub(crate) fn chooses(&self, name: &Path) -> bool {
        let matches = |pattern: &NamePattern| pattern.matches(name);
        (self.only.is_empty() || self.only.iter().any(matches)) && !self.exclude.iter().any(matches)
    }

    pub(crate) fn gates(&self, name: &Path) -> Vec<Gate> {
        self.rules_for(name)
            .fold(gates::Options::default(), |all, rule| all.overridden_by(&rule.gates))
            .gates()
    }

    /// The rectangles of every rule, and the mask of the last that has one for it.
    pub(crate) fn ignored(&self, name: &Path) -> Result<Ignored> {
        let rules = self.rules.iter().zip(&self.masks).rev().filter(|(rule, _)| rule.is_for(name));
        let mask = rules.filter_map(|(_, masks)| masks.as_ref()).find_map(|masks| masks.of(name));
        Ok(Ignored::new(self.rectangles(name).collect(), mask.transpose()?))
    }

    /// Says which rectangles miss a picture that they are meant for.
    pub(crate) fn note_stray_rectangles(&self, pairs: &[Paired], entries: &[Entry]) {
        for (pair, shape) in
            pairs.iter().zip(entries).filter_map(|(pair, entry)| Some((pair, entry.shape?)))
        {
            for Rect { x, y, width, height } in self.rectangles(&pair.name) {
                if x >= shape.width || y >= shape.height {
                    let text = format!(
                        "the ignored rectangle {x},{y},{width},{height} lies outside the picture"
                    );
                    notice_about(&text::of(&pair.name), &text);
                }
            }
        }
    }

    fn rectangles(&self, name: &Path) -> impl Iterator<Item = Rect> {
        self.rules_for(name).flat_map(|rule| rule.ignoring.ignore.iter().copied())
    }

    fn rules_for(&self, name: &Path) -> impl Iterator<Item = &Rule> {
        self.rules.iter().filter(move |rule| rule.is_for(name))
    }
}
