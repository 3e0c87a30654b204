//! Baseline code is compiled in batches, since each installation changes page protections twice.

use upshift_abi::Tagged;
use upshift_bytecode::Bytecode;

use super::{CodeKind, MachineCode};
use crate::heap::types::read;
use crate::{ClosureSite, Isolate};

/// Takes a function's bytecode, its vector, its constants and a way to read heap words. Gives the
/// code, and rows of a bytecode offset and a machine offset, sorted by the latter.
pub type BaselineCompiler =
    fn(&Bytecode, Tagged, &[Tagged], &dyn Fn(Tagged, i32) -> u32) -> (Vec<u8>, Vec<(u32, u32)>);

/// The bytes of bytecode that make a batch.
const BATCH_SIZE: usize = 1500;

/// About the most memory that compiling takes, for each byte of bytecode.
const WORKING_BYTES_PER_BYTE: usize = 64;

pub(crate) struct OffsetMap(Box<[(u32, u32)]>);

impl OffsetMap {
    pub fn bytecode_offset(&self, return_offset: u32) -> u32 {
        let after = self
            .0
            .partition_point(|&(_, machine)| machine < return_offset);
        after.checked_sub(1).map_or(0, |row| self.0[row].0)
    }

    pub fn machine_offset(&self, bytecode_offset: u32) -> u32 {
        self.0
            .iter()
            .find(|&&(bytecode, _)| bytecode == bytecode_offset)
            .expect("each loop header and handler has a row")
            .1
    }
}

impl Isolate {
    pub(super) fn queue_for_baseline(&self, site: ClosureSite, bytecode_size: usize) {
        if !self.can_afford(WORKING_BYTES_PER_BYTE * bytecode_size) {
            return;
        }
        let mut batch = self.tiering.batch.borrow_mut();
        // A script may have asked for its code already.
        if site.tiers(self).baseline.is_some() || batch.0.contains(&site.as_value().tagged()) {
            return;
        }
        batch.0.push(site.as_value().tagged());
        batch.1 += bytecode_size;
        if batch.1 >= BATCH_SIZE {
            drop(batch);
            self.compile_baseline_batch();
        }
    }

    pub(super) fn compile_baseline_batch(&self) {
        let sites: Vec<ClosureSite> = self
            .tiering
            .batch
            .take()
            .0
            .into_iter()
            .map(|site| self.value(site).expect())
            .collect();
        let (pieces, maps): (Vec<_>, Vec<_>) = sites
            .iter()
            .map(|&site| self.compile_baseline(site))
            .unzip();
        for ((site, memory), map) in sites.into_iter().zip(self.install(&pieces)).zip(maps) {
            let code = MachineCode {
                memory,
                owner: site.as_value().tagged(),
                kind: CodeKind::Baseline(OffsetMap(map.into())),
            };
            let code = self.register(site, None, code);
            if site.optimized().is_none() {
                site.set_entry(code.memory.address());
            }
            site.tiers(self).baseline = Some(code);
        }
    }

    fn compile_baseline(&self, site: ClosureSite) -> (Vec<u8>, Vec<(u32, u32)>) {
        let (bytecode, vector) = site
            .bytecode(self)
            .zip(site.vector())
            .expect("the function has run");
        let constants: Vec<Tagged> = vector
            .constants()
            .iter()
            .map(|constant| constant.tagged())
            .collect();
        (self.compilers.baseline)(
            bytecode,
            vector.as_value().tagged(),
            &constants,
            &|object, offset| read(self.value(object), offset),
        )
    }
}
