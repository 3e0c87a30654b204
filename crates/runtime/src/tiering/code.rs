//! The machine code that an isolate has made, found by address.

use std::cell::RefMut;
use std::sync::Arc;

use upshift_abi::Tagged;
use upshift_abi::optimized::Compiled;
use upshift_abi::translation::Translation;
use upshift_masm::{CodeSpace, InstalledCode};

use super::Tier;
use super::baseline::OffsetMap;
use crate::{ClosureSite, Code, Event, Isolate};

pub(crate) struct MachineCode {
    pub memory: InstalledCode,
    /// What it lives as long as: a `ClosureSite` for baseline code, and otherwise its `Code`.
    pub owner: Tagged,
    pub kind: CodeKind,
}

pub(crate) enum CodeKind {
    Baseline(OffsetMap),
    Optimized { compiled: Compiled },
}

impl Code {
    pub(crate) fn tier(self) -> Tier {
        if self.is_top() == 0 {
            Tier::Mid
        } else {
            Tier::Top
        }
    }
}

impl MachineCode {
    /// With its tables, which take about as much as the code.
    fn counted_bytes(&self) -> usize {
        2 * self.memory.size() + size_of::<Self>()
    }

    /// For optimised code.
    pub fn compiled(&self) -> &Compiled {
        match &self.kind {
            CodeKind::Optimized { compiled } => compiled,
            CodeKind::Baseline(_) => unreachable!("baseline code has no translations"),
        }
    }

    pub fn translation_at_call(&self, return_offset: u32) -> Option<Translation> {
        let compiled = self.compiled();
        Some(
            compiled
                .translations
                .get(compiled.call_at(return_offset)?.translation),
        )
    }

    /// For a loop header or a handler in baseline code.
    pub fn address_of_bytecode(&self, offset: u32) -> usize {
        match &self.kind {
            CodeKind::Baseline(map) => self.memory.address() + map.machine_offset(offset) as usize,
            CodeKind::Optimized { .. } => unreachable!("optimised code has one entry"),
        }
    }
}

impl Isolate {
    /// Where machine code goes, unless there is to be none.
    pub fn code_space(&self) -> Option<RefMut<'_, CodeSpace>> {
        self.may_generate_code()
            .then(|| self.tiering.space.borrow_mut())
    }

    pub(super) fn may_generate_code(&self) -> bool {
        !self.options.tiers.jitless && !self.tiering.is_refused.get()
    }

    /// Gives nothing if the system refuses, and then no more is compiled.
    pub(super) fn install(&self, pieces: &[impl AsRef<[u8]>]) -> Vec<InstalledCode> {
        let installed = self.tiering.space.borrow_mut().install_batch(pieces);
        if installed.is_err() {
            self.tiering.is_refused.set(true);
        }
        installed.unwrap_or_default()
    }

    pub(super) fn register(
        &self,
        site: ClosureSite,
        loop_header: Option<u32>,
        code: MachineCode,
    ) -> Arc<MachineCode> {
        let (address, size) = (code.memory.address(), code.memory.size());
        let tier = match code.kind {
            CodeKind::Baseline(_) => Tier::Baseline,
            CodeKind::Optimized { .. } => self.value(code.owner).expect::<Code>().tier(),
        };
        self.emit(|| Event::Installed {
            place: self.place(site, loop_header),
            tier,
            address,
            size,
        });
        self.add_external_bytes(code.counted_bytes());
        let code = Arc::new(code);
        self.tiering
            .code
            .borrow_mut()
            .insert(address, Arc::clone(&code));
        code
    }

    /// The code that a return address is in.
    pub(crate) fn code_at(&self, address: usize) -> Option<Arc<MachineCode>> {
        let all = self.tiering.code.borrow();
        let (_, code) = all.range(..address).next_back()?;
        code.memory.contains(address - 1).then(|| Arc::clone(code))
    }

    /// What a major collection must keep, for code that is running or still to come.
    pub(crate) fn for_each_code_in_use(&self, mut keep: impl FnMut(Tagged)) {
        for frame in self.frames() {
            if let Some(code) = self.code_at(
                self.original_return_address(frame)
                    .unwrap_or_else(|| frame.return_address()),
            ) {
                keep(code.owner);
            }
        }
        self.tiering
            .batch
            .borrow()
            .0
            .iter()
            .copied()
            .for_each(&mut keep);
        self.tiering.jobs.for_each_code(keep);
    }

    pub(crate) fn sweep_code(&self, is_live: impl Fn(u32) -> bool) {
        self.sweep_diagnosis(&is_live);
        self.sweep_profiler(&is_live);
        self.tiering.code.borrow_mut().retain(|_, code| {
            let is_kept = is_live(code.owner.0);
            if !is_kept {
                self.remove_external_bytes(code.counted_bytes());
            }
            is_kept
        });
    }
}
