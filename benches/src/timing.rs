//! How everything is timed. The peers' programs follow the same rule.

use std::time::{Duration, Instant};

use anyhow::Result;

const ROUNDS: usize = 7;
const CALLS: usize = 30;
/// Warming up takes this long, and a round of slow calls is cut to about as much.
const ROUND_TIME: Duration = Duration::from_millis(20);

/// Microseconds per call: the median of several rounds of back-to-back calls, each closed by one wait.
pub(crate) fn median_us(
    mut call: impl FnMut() -> Result<()>,
    wait: impl Fn() -> Result<()>,
) -> Result<f64> {
    let (start, mut warm_calls) = (Instant::now(), 0);
    while start.elapsed() < ROUND_TIME {
        round_us(1, &mut call, &wait)?;
        warm_calls += 1;
    }
    let calls = CALLS.min(warm_calls);
    let mut rounds =
        (0..ROUNDS).map(|_| round_us(calls, &mut call, &wait)).collect::<Result<Vec<_>>>()?;
    rounds.sort_by(f64::total_cmp);
    Ok(rounds[ROUNDS / 2])
}

/// Microseconds per call in one round.
pub(crate) fn round_us(
    calls: usize,
    mut call: impl FnMut() -> Result<()>,
    wait: impl Fn() -> Result<()>,
) -> Result<f64> {
    let start = Instant::now();
    (0..calls).try_for_each(|_| call())?;
    wait()?;
    Ok(start.elapsed().as_secs_f64() * 1e6 / calls as f64)
}
