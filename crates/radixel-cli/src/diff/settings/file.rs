//! The TOML file of `--config`. Its keys are the options' names, and take what those take.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use toml::{Spanned, Value};

use super::Rule;
use crate::diff::patterns::NamePattern;
use crate::diff::{gates, ignoring, text};

/// The file's top, or one of its `[[pairs]]`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Table {
    #[serde(rename = "match")]
    patterns: Option<Spanned<Value>>,
    #[serde(alias = "metrics")]
    metric: Option<Spanned<Value>>,
    threshold: Option<Spanned<Value>>,
    #[serde(alias = "include_aa")]
    include_aa: Option<bool>,
    #[serde(alias = "max_diff")]
    max_diff: Option<Spanned<Value>>,
    #[serde(default, alias = "min_score")]
    min_score: BTreeMap<String, Spanned<Value>>,
    ignore: Option<Spanned<Value>>,
    mask: Option<PathBuf>,
    only: Option<Spanned<Value>>,
    exclude: Option<Spanned<Value>>,
    #[serde(default)]
    pairs: Vec<Spanned<Table>>,
}

#[derive(Default)]
pub(super) struct Config {
    pub(super) base: Rule,
    pub(super) rules: Vec<Rule>,
    pub(super) only: Vec<NamePattern>,
    pub(super) exclude: Vec<NamePattern>,
}

struct Reader<'a> {
    text: &'a str,
    /// Masks are named from here.
    folder: &'a Path,
}

impl Config {
    pub(super) fn read(path: &Path) -> Result<Self> {
        let read = || {
            let bytes = fs::read(path)?;
            let text = &encoding_rs::UTF_8.decode(&bytes).0;
            Reader { text, folder: path.parent().unwrap_or(path) }.config(toml::from_str(text)?)
        };
        read().with_context(|| text::of(path))
    }
}

impl Reader<'_> {
    fn config(&self, top: Table) -> Result<Config> {
        ensure!(top.patterns.is_none(), "`match` belongs under [[pairs]]");
        let rule = |table: &Spanned<Table>| {
            let (line, own) = (self.line(table), table.get_ref());
            ensure!(
                own.only.is_none() && own.exclude.is_none() && own.pairs.is_empty(),
                "line {line}: `only`, `exclude` and `pairs` belong above the first [[pairs]]"
            );
            let rule = self.rule(own)?;
            ensure!(
                !rule.patterns.is_empty(),
                "line {line}: [[pairs]] needs a `match`, such as \"checkout/*\""
            );
            Ok(rule)
        };
        Ok(Config {
            base: self.rule(&top)?,
            rules: top.pairs.iter().map(rule).collect::<Result<_>>()?,
            only: self.list(&top.only, NamePattern::parse)?,
            exclude: self.list(&top.exclude, NamePattern::parse)?,
        })
    }

    fn rule(&self, table: &Table) -> Result<Rule> {
        let score = |(metric, score)| {
            self.one(score, |score| gates::least_score(&format!("{metric}={score}")))
        };
        let metrics = |names: &str| {
            names.split(',').map(|name| Ok(name.trim().parse()?)).collect::<Result<Vec<_>>>()
        };
        let gates = gates::Options {
            metric: self.list(&table.metric, metrics)?.concat(),
            threshold: table
                .threshold
                .as_ref()
                .map(|value| self.one(value, gates::threshold))
                .transpose()?,
            include_aa: table.include_aa,
            max_diff: table
                .max_diff
                .as_ref()
                .map(|value| self.one(value, gates::budget))
                .transpose()?,
            min_score: table.min_score.iter().map(score).collect::<Result<_>>()?,
        };
        let ignoring = ignoring::Options {
            ignore: self.list(&table.ignore, ignoring::rectangle)?,
            mask: table.mask.as_ref().map(|mask| self.folder.join(mask)),
        };
        Ok(Rule { patterns: self.list(&table.patterns, NamePattern::parse)?, gates, ignoring })
    }

    fn one<T>(&self, value: &Spanned<Value>, parse: impl Fn(&str) -> Result<T>) -> Result<T> {
        as_typed(value.get_ref())
            .and_then(|text| parse(&text))
            .with_context(|| format!("line {}", self.line(value)))
    }

    /// From one value or several. A list of bare numbers is one rectangle.
    fn list<T>(
        &self,
        value: &Option<Spanned<Value>>,
        parse: impl Fn(&str) -> Result<T>,
    ) -> Result<Vec<T>> {
        let Some(value) = value else { return Ok(Vec::new()) };
        match value
            .get_ref()
            .as_array()
            .filter(|items| !items.first().is_some_and(Value::is_integer))
        {
            Some(items) => items
                .iter()
                .map(|item| self.one(&Spanned::new(value.span(), item.clone()), &parse))
                .collect(),
            None => Ok(vec![self.one(value, parse)?]),
        }
    }

    fn line<T>(&self, value: &Spanned<T>) -> usize {
        1 + self.text[..value.span().start].matches('\n').count()
    }
}

/// As it would stand on a command line.
fn as_typed(value: &Value) -> Result<String> {
    Ok(match value {
        Value::String(text) => text.clone(),
        Value::Integer(number) => number.to_string(),
        // With its point, so that a budget of 1.0 is not taken for a pixel.
        Value::Float(number) => format!("{number:?}"),
        Value::Array(items) => items.iter().map(as_typed).collect::<Result<Vec<_>>>()?.join(","),
        other => bail!("give text or a number, and not a {}", other.type_str()),
    })
}
