//! The figures, as JSON and as Markdown.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

use crate::peer::Library;
use crate::peers::Status;
use crate::problem::Problem;
use crate::problem::dft::{DftProblem, Shape, Spectrum};

/// Smaller images measure little but the cost of a launch, so the means leave them out.
const LARGE_IMAGE_PIXELS: usize = 1024 * 1024;

#[derive(Serialize)]
pub(crate) struct Report {
    pub(crate) device: Option<String>,
    pub(crate) cores: usize,
    pub(crate) copy_gb_per_s: Option<f64>,
    pub(crate) peers: Vec<Status>,
    pub(crate) rows: Vec<Row>,
}

#[derive(Serialize)]
pub(crate) struct Row {
    #[serde(rename = "case", serialize_with = "as_text")]
    pub(crate) problem: Problem,
    /// Read plus written.
    pub(crate) bytes: usize,
    pub(crate) device: Option<Times>,
    pub(crate) native: Option<Times>,
    pub(crate) peers: BTreeMap<&'static str, Times>,
}

#[derive(Clone, Copy, Serialize)]
pub(crate) struct Times {
    pub(crate) resident_us: f64,
    pub(crate) with_transfers_us: Option<f64>,
    /// Relative, in the L2 norm.
    pub(crate) error: f64,
}

/// Which of the times is compared.
type Clock = fn(&Times) -> Option<f64>;

/// Who is compared with whom, in words, and the speed-up.
type Contest<'a> = (&'static str, &'a dyn Fn(&Row) -> Option<f64>);

fn as_text<S: Serializer>(problem: &Problem, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(problem)
}

impl Row {
    pub(crate) fn progress(&self) -> String {
        let ours = [("radixel", self.device), ("native", self.native)];
        let all =
            ours.into_iter().chain(self.peers.iter().map(|(&name, &times)| (name, Some(times))));
        let times =
            all.filter_map(|(name, times)| Some(format!("{name} {:.1}", times?.resident_us)));
        format!("{}: {}", self.problem, times.collect::<Vec<_>>().join(", "))
    }

    fn best_peer(&self, libraries: &[Library], time: Clock) -> Option<f64> {
        libraries
            .iter()
            .filter_map(|library| time(self.peers.get(library.name())?))
            .reduce(f64::min)
    }

    fn speed_up(&self) -> Option<f64> {
        Some(self.best_peer(GPU_PEERS, resident)? / self.device?.resident_us)
    }

    /// Its speed-ups below 1, each with its line of the table.
    fn losses(&self) -> impl Iterator<Item = (f64, String)> {
        let contests: [(_, _, _, Clock); 3] = [
            ("on the device", self.device, GPU_PEERS, resident),
            ("with transfers", self.device, GPU_PEERS, |times| times.with_transfers_us),
            ("natively", self.native, NATIVE_PEERS, resident),
        ];
        contests.into_iter().filter_map(|(how, ours, peers, time)| {
            let (ours, theirs) = (time(&ours?)?, self.best_peer(peers, time)?);
            let (case, ratio) = (&self.problem, theirs / ours);
            (ratio < 1.0).then(|| {
                (ratio, format!("| {case} | {how} | {ours:.1} | {theirs:.1} | {ratio:.2} |"))
            })
        })
    }
}

const GPU_PEERS: &[Library] = &[
    Library::Cufft,
    Library::VkfftCuda,
    Library::VkfftOpenCl,
    Library::Npp,
    Library::OpenCvOpenCl,
];

const NATIVE_PEERS: &[Library] = &[Library::OpenCv, Library::Mkl];

fn resident(times: &Times) -> Option<f64> {
    Some(times.resident_us)
}

impl Report {
    pub(crate) fn markdown(&self) -> String {
        let mut lines = vec![format!("- Device: {}", self.device.as_deref().unwrap_or("none"))];
        lines.extend(
            self.copy_gb_per_s
                .map(|rate| format!("- Copy rate: {rate:.0} GB/s, read plus written")),
        );
        lines.push(format!("- Cores: {}", self.cores));
        lines.extend(self.peers.iter().map(|peer| format!("- {}: {}", peer.name, peer.status)));
        let to_mkl =
            |row: &Row| Some(row.best_peer(&[Library::Mkl], resident)? / row.native?.resident_us);
        let contests: [Contest<'_>; 2] =
            [("against the fastest peer", &Row::speed_up), ("natively against MKL", &to_mkl)];
        for contest in contests {
            lines.extend(self.mean("complex", &[Spectrum::Complex], contest));
            lines.extend(self.mean(
                "real (CCS and half spectrum)",
                &[Spectrum::Ccs, Spectrum::Half],
                contest,
            ));
        }
        let (transforms, pixels) = self.rows.iter().partition::<Vec<_>, _>(|row| {
            matches!(row.problem, Problem::Dft(_) | Problem::Spectral(_))
        });
        let tables: [(_, _, [&[Library]; 2]); 2] = [
            (
                transforms,
                "cuFFT | VkFFT",
                [&[Library::Cufft], &[Library::VkfftCuda, Library::VkfftOpenCl]],
            ),
            (pixels, "NPP | OpenCV on OpenCL", [&[Library::Npp], &[Library::OpenCvOpenCl]]),
        ];
        for (rows, names, peers) in tables.into_iter().filter(|(rows, ..)| !rows.is_empty()) {
            lines.push(format!(
                "\n| case, in µs | radixel | {names} | speed-up | of copy rate | with transfers | \
                 best peer with transfers | native | OpenCV or MKL | speed-up |"
            ));
            lines.push(format!("|---|{}", "--:|".repeat(10)));
            lines.extend(rows.into_iter().map(|row| self.table_row(row, peers)));
        }
        lines.extend(self.table_of_losses());
        lines.join("\n") + "\n"
    }

    /// The worst comes first.
    fn table_of_losses(&self) -> Vec<String> {
        let mut losses: Vec<_> = self.rows.iter().flat_map(Row::losses).collect();
        if losses.is_empty() {
            return vec!["\nNo row loses to a peer that ran.".into()];
        }
        losses.sort_by(|(a, _), (b, _)| a.total_cmp(b));
        let head =
            "\n| loses, in µs | run | radixel | best peer | speed-up |\n|---|---|--:|--:|--:|";
        [head.into()].into_iter().chain(losses.into_iter().map(|(_, line)| line)).collect()
    }

    fn table_row(&self, row: &Row, [first, second]: [&[Library]; 2]) -> String {
        let time = |us: Option<f64>| us.map(|us| format!("{us:.*}", usize::from(us < 1000.0)));
        let ratio = |ratio: Option<f64>| ratio.map(|ratio| format!("{ratio:.2}"));
        let (device, native) = (row.device.as_ref(), row.native.as_ref().and_then(resident));
        let on_host = row.best_peer(NATIVE_PEERS, resident);
        let share =
            |(times, rate): (&Times, f64)| row.bytes as f64 / times.resident_us / 10.0 / rate;
        let cells = [
            Some(row.problem.to_string()),
            time(device.and_then(resident)),
            time(row.best_peer(first, resident)),
            time(row.best_peer(second, resident)),
            ratio(row.speed_up()),
            device.zip(self.copy_gb_per_s).map(share).map(|percent| format!("{percent:.0}%")),
            time(device.and_then(|times| times.with_transfers_us)),
            time(row.best_peer(GPU_PEERS, |times| times.with_transfers_us)),
            time(native),
            time(on_host),
            ratio(on_host.zip(native).map(|(theirs, ours)| theirs / ours)),
        ];
        format!("| {} |", cells.map(Option::unwrap_or_default).join(" | "))
    }

    fn mean(
        &self,
        name: &str,
        spectra: &[Spectrum],
        (against, speed_up): Contest<'_>,
    ) -> Option<String> {
        let counts = |row: &&Row| {
            let Problem::Dft(DftProblem { shape, spectrum, width, height, .. }) = row.problem
            else {
                return false;
            };
            shape == Shape::TwoDimensions
                && width * height >= LARGE_IMAGE_PIXELS
                && spectra.contains(&spectrum)
        };
        let ratios: Vec<_> = self.rows.iter().filter(counts).filter_map(speed_up).collect();
        let least = ratios.iter().copied().reduce(f64::min)?;
        let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
        Some(format!(
            "- 2-D {name} from 1024x1024 up, {against}, in {} cases: \
             geometric mean {mean:.2}, least {least:.2}",
            ratios.len()
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_ends_with_the_losses_and_the_worst_is_first() {
        let times =
            |resident_us, with_transfers_us| Times { resident_us, with_transfers_us, error: 0.0 };
        let peers = [
            (Library::Cufft, times(12.0, Some(90.0))),
            (Library::VkfftCuda, times(11.0, Some(80.0))),
            (Library::OpenCv, times(200.0, None)),
        ];
        let row = Row {
            problem: Problem::all().swap_remove(0),
            bytes: 1,
            device: Some(times(10.0, Some(100.0))),
            native: Some(times(400.0, None)),
            peers: peers.map(|(library, times)| (library.name(), times)).into(),
        };
        let ending = format!(
            "--:|\n| {0} | natively | 400.0 | 200.0 | 0.50 |\n| {0} | with transfers | 100.0 | 80.0 | 0.80 |\n",
            row.problem
        );
        let report = Report {
            device: None,
            cores: 1,
            copy_gb_per_s: None,
            peers: Vec::new(),
            rows: vec![row],
        };
        assert!(report.markdown().ends_with(&ending), "{}", report.markdown());
    }
}
