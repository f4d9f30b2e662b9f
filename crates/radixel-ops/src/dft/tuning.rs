//! Measured schedules as a file.

use std::any::Any;
use std::cell::RefCell;

use radixel_graph::kernel::Schedules;
use radixel_graph::{Error, Graph};
use radixel_plan::{Desc, Plan, Target};
use serde::Deserialize;

use super::{Pass, Schedule, Tuned, tuned};

const FORMAT: u32 = 1;

/// The schedules of FFTs that ran fastest on one device. `radixel tune` measures them.
///
/// They change a result by rounding at most. Every later release reads the JSON that this one writes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tuning {
    device: String,
    /// Sound, in order, and one for each pass.
    passes: Vec<Tuned>,
}

#[derive(Deserialize)]
struct Versioned {
    format: u32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Format1 {
    #[serde(rename = "format")]
    _format: u32,
    device: String,
    passes: Vec<Tuned>,
}

impl Tuning {
    /// With nothing measured yet on the device of that name.
    pub fn new(device: impl Into<String>) -> Self {
        Self { device: device.into(), passes: Vec::new() }
    }

    /// Reads what [`to_json`](Self::to_json) wrote, and checks every schedule.
    pub fn from_json(json: &str) -> Result<Self, Error> {
        let refusal = |problem| Error::Tuning { problem };
        let malformed = |error: serde_json::Error| refusal(error.to_string());
        let json = json.trim_start_matches('\u{feff}');
        let Versioned { format } = serde_json::from_str(json).map_err(malformed)?;
        if format != FORMAT {
            return Err(refusal(format!(
                "it is of format {format}, and this radixel reads {FORMAT}"
            )));
        }
        let Format1 { device, passes, .. } = serde_json::from_str(json).map_err(malformed)?;
        if let Some(index) = passes.iter().position(|pass| !pass.is_sound()) {
            return Err(refusal(format!("pass {} has an impossible schedule", index + 1)));
        }
        let mut tuning = Self::new(device);
        tuning.extend(passes);
        Ok(tuning)
    }

    /// With a pass on each line, in a fixed order, so that tuning again makes a readable diff.
    pub fn to_json(&self) -> String {
        let line = |pass| serde_json::to_string(pass).expect("a pass holds no map");
        let passes = self.passes.iter().map(line).collect::<Vec<_>>().join(",\n");
        let device = serde_json::Value::from(self.device.as_str());
        format!("{{\"format\":{FORMAT},\"device\":{device},\"passes\":[\n{passes}\n]}}\n")
    }

    /// The name of the device.
    pub fn device(&self) -> &str {
        &self.device
    }

    /// Adds all of `other`, which wins where both have measured a pass.
    pub fn merge(&mut self, other: &Self) {
        self.extend(other.passes.iter().cloned());
    }

    /// Adds measurements, each in place of any earlier one of its pass. Impossible ones are left out.
    pub fn extend(&mut self, passes: impl IntoIterator<Item = Tuned>) {
        self.passes.extend(passes.into_iter().filter(Tuned::is_sound));
        // The sort is stable and the first of equals stays, which must be the latest.
        self.passes.reverse();
        self.passes.sort_by_key(Tuned::key);
        self.passes.dedup_by_key(|pass| pass.key());
    }

    /// What has been measured.
    pub fn passes(&self) -> &[Tuned] {
        &self.passes
    }

    /// The winner of the measurement most like `pass`, here or among those that ship.
    pub fn schedule(&self, pass: &Pass, target: &Target) -> Option<Schedule> {
        tuned::schedule(pass, target, &self.passes)
    }
}

impl Schedules for Tuning {
    fn choose(&self, problem: &dyn Any, schedule: &mut dyn Any, target: &Target) {
        if let Some((pass, schedule)) = problem.downcast_ref().zip(schedule.downcast_mut())
            && let Some(measured) = self.schedule(pass, target)
        {
            *schedule = measured;
        }
    }
}

/// Plans `graph`, and lets `choose` replace the best known schedule of each of its FFTs' passes.
pub fn plan_with(
    graph: &Graph,
    inputs: &[Desc],
    target: &Target,
    choose: &mut dyn FnMut(&Pass, Schedule) -> Schedule,
) -> Result<Plan, Error> {
    graph.plan_tuned(inputs, target, &Chooser(RefCell::new(choose)))
}

struct Chooser<F>(RefCell<F>);

impl<F: FnMut(&Pass, Schedule) -> Schedule> Schedules for Chooser<F> {
    fn choose(&self, problem: &dyn Any, schedule: &mut dyn Any, _: &Target) {
        if let Some((pass, schedule)) =
            problem.downcast_ref().zip(schedule.downcast_mut::<Schedule>())
        {
            *schedule = self.0.borrow_mut()(pass, schedule.clone());
        }
    }
}

#[cfg(test)]
mod tests {
    use radixel_plan::Depth;

    use super::*;
    use crate::dft::Dft;

    fn with_schedule(schedule: &str) -> String {
        let pass = r#""axis":"rows","length":64,"depth":"f32","load":"complex","store":"complex","lines":1"#;
        format!(r#"{{"format":1,"device":"d","passes":[{{{pass},"schedule":{{{schedule}}}}}]}}"#)
    }

    #[test]
    fn the_shipped_table_is_as_it_would_be_written() {
        let json = include_str!("../../tuned/nvidia-sm90.json");
        assert_eq!(Tuning::from_json(json).unwrap().to_json(), json);
        assert!(Tuned::table(&Target::nvidia_sm90()).len() > 90);
    }

    #[test]
    fn the_latest_winner_shapes_the_plan() {
        let schedules =
            ["[8,8]", "[2,32]"].map(|r| format!(r#""radices":{r},"items":2,"lines":1"#));
        let mut tuning = Tuning::from_json(&with_schedule(&schedules[0])).unwrap();
        tuning.merge(&Tuning::from_json(&with_schedule(&schedules[1])).unwrap());
        assert_eq!(tuning.passes().len(), 1);
        for target in [Target::portable(), Target::nvidia_sm90()] {
            let line = Desc::new(64, 1, 2, Depth::F32);
            let plan = Graph::from(Dft::forward()).plan_tuned(&[line], &target, &tuning).unwrap();
            assert!(plan.programs[0].source.contains("fft_radix2_B16(v"));
        }
    }

    #[test]
    fn bad_data_is_refused_with_its_reason() {
        let check = |json: &str, expected: &str| {
            let message = Tuning::from_json(json).unwrap_err().to_string();
            assert!(message.contains(expected), "{message}");
        };
        check(r#"{"format":2,"anything":[]}"#, "format 2");
        check(r#"{"format":1,"device":"d","passes":["#, "line 1");
        check(&with_schedule(r#""radices":[8,8],"items":8,"lines":1,"x":1"#), "unknown field `x`");
        for schedule in [
            r#""radices":[8,4],"items":8,"lines":1"#,
            r#""radices":[64],"items":1,"lines":1"#,
            r#""radices":[],"items":8,"lines":1"#,
            r#""radices":[8,1,8],"items":8,"lines":1"#,
            r#""radices":[8,8],"items":0,"lines":1"#,
            r#""radices":[8,8],"items":8,"lines":18446744073709551615"#,
            r#""radices":[8,8],"items":8,"lines":1,"hints":{"max_registers":0}"#,
        ] {
            check(&with_schedule(schedule), "pass 1 has an impossible schedule");
        }
    }
}
