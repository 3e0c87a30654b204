//! Which optional instructions generated code may use.

/// The instruction set extensions to generate code for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CpuFeatures {
    pub(crate) sse41: bool,
    pub(crate) avx: bool,
    pub(crate) bmi1: bool,
    pub(crate) bmi2: bool,
    pub(crate) lzcnt: bool,
}

impl CpuFeatures {
    /// What every CPU of the architecture has: for code generated at build time.
    pub const fn baseline() -> Self {
        Self {
            sse41: false,
            avx: false,
            bmi1: false,
            bmi2: false,
            lzcnt: false,
        }
    }

    /// What the running CPU has.
    pub fn detect() -> Self {
        #[cfg(target_arch = "x86_64")]
        return Self {
            sse41: is_x86_feature_detected!("sse4.1"),
            avx: is_x86_feature_detected!("avx"),
            bmi1: is_x86_feature_detected!("bmi1"),
            bmi2: is_x86_feature_detected!("bmi2"),
            lzcnt: is_x86_feature_detected!("lzcnt"),
        };
        #[cfg(not(target_arch = "x86_64"))]
        Self::baseline()
    }

    /// Whether [`crate::MacroAssembler::round_f64`] may be used. Every other operation always may.
    pub const fn supports_rounding(self) -> bool {
        self.sse41
    }
}
