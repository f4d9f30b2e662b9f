//! The TOML file of wanted plans.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Error, Result, ensure};
use radixel_plan::Target;
use serde::{Deserialize, Deserializer};

use super::emit::Emit;
use crate::described::Input;
use crate::files;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct List {
    pub(super) targets: Vec<TargetName>,
    pub(super) emit: Vec<Emit>,
    #[serde(rename = "plan")]
    pub(super) plans: Vec<Wanted>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Wanted {
    pub(super) name: Name,
    pub(super) pipeline: String,
    pub(super) input: Input,
    #[serde(default)]
    pub(super) targets: Vec<TargetName>,
    /// In C, where the name will not do.
    pub(super) prefix: Option<Name>,
}

/// It serves as a file's name, a module's and a prefix in C.
#[derive(Clone)]
pub(super) struct Name(String);

#[derive(Clone)]
pub(super) struct TargetName(pub(super) Target);

impl List {
    pub(super) fn read(path: &Path) -> Result<Self> {
        // This follows a byte order mark, as Windows' editors write.
        let list: Self = toml::from_str(&encoding_rs::UTF_8.decode(&files::read_bytes(path)?).0)?;
        ensure!(!list.plans.is_empty(), "it has no [[plan]] table");
        // Some file systems take no notice of case, and C's macros are in capitals.
        let alike = |a: &Name, b: &Name| a.0.eq_ignore_ascii_case(&b.0);
        for (index, plan) in list.plans.iter().enumerate() {
            for other in &list.plans[..index] {
                ensure!(!alike(&plan.name, &other.name), "two plans are named `{}`", plan.name);
                ensure!(
                    !alike(plan.prefix(), other.prefix()),
                    "two plans have the prefix `{}`",
                    plan.prefix()
                );
            }
        }
        Ok(list)
    }
}

impl Wanted {
    pub(super) fn prefix(&self) -> &Name {
        self.prefix.as_ref().unwrap_or(&self.name)
    }
}

impl FromStr for Name {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        ensure!(
            radixel_codegen::export::is_identifier(text),
            "a name is a letter and then letters, digits or _"
        );
        Ok(Self(text.into()))
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl FromStr for TargetName {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let target = Target::named(&text.trim().to_lowercase()).map(Self);
        target.with_context(|| format!("the targets are {}", Target::NAMES.join(", ")))
    }
}

/// So that a fault in one of these is shown at its line.
macro_rules! deserialize_by_parsing {
    ($($name:ident),*) => {$(
        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
            }
        }
    )*};
}

deserialize_by_parsing!(Name, TargetName, Input);
