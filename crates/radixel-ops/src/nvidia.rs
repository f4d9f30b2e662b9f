//! Which of NVIDIA's special instructions a target has.

use radixel_plan::Target;

/// `dp4a`.
pub(crate) fn has_dot_products(target: &Target) -> bool {
    capability(target) >= Some(61)
}

/// `min.u16x2` and `max.u16x2`.
pub(crate) fn compares_pairs(target: &Target) -> bool {
    capability(target) >= Some(90)
}

fn capability(target: &Target) -> Option<u32> {
    target.architecture.strip_prefix("nvidia-sm")?.parse().ok()
}
