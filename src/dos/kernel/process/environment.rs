//! The shell's variables in memory: a program's own copy, and the shell's, which a program may change.

use super::psp;
use super::shell_stub::SHELL_PATH;
use crate::cp437;
use crate::dos::kernel::Dos;
use crate::hardware::cpu::FarPointer;
use std::collections::BTreeMap;

pub type Variables = BTreeMap<String, String>;
/// Each name with its new value, or with none if it has been removed.
pub type VariableChanges = Vec<(String, Option<String>)>;

/// COMSPEC comes first, where some programs expect it.
pub fn environment_strings(variables: &Variables) -> Vec<u8> {
    let usual = [("COMSPEC", SHELL_PATH), ("PATH", "C:\\")];
    let first = usual.map(|(name, value)| (name, variables.get(name).map_or(value, String::as_str)));
    // Names that begin with `=` are the shell's own. Old recordings have `B800_` ones, which binaries never saw.
    let is_further = |name: &str| {
        !name.starts_with('=') && !name.starts_with("B800_") && usual.iter().all(|&(known, _)| known != name)
    };
    let further = variables
        .iter()
        .map(|(name, value)| (name.as_str(), value.as_str()))
        .filter(|&(name, _)| is_further(name));
    let mut strings = Vec::new();
    for (name, value) in first.into_iter().chain(further) {
        strings.extend(dos_bytes(&format!("{name}={value}")));
        strings.push(0);
    }
    strings
}

pub fn dos_bytes(text: &str) -> Vec<u8> {
    text.chars().map(|glyph| cp437::stream_byte(glyph).filter(|&byte| byte != 0).unwrap_or(b'?')).collect()
}

impl Dos<'_> {
    fn environment_of(&self, process: u16) -> u16 {
        self.word(FarPointer::new(process, psp::ENVIRONMENT))
    }

    pub(super) fn variables_of(&self, process: u16) -> Variables {
        let strings =
            cp437::decode_stream(&self.environment_at(self.environment_of(process)).unwrap_or_default());
        let variables = strings.split('\0').filter_map(|string| string.split_once('='));
        variables.map(|(name, value)| (name.to_uppercase(), value.to_owned())).collect()
    }

    /// Writes the variables that fit into the block of the shell whose PSP is `shell`, and returns those.
    pub(super) fn publish_variables(&mut self, shell: u16, variables: &Variables) -> Variables {
        let segment = self.environment_of(shell);
        if let Some(paragraphs) = self.size_if_owned(segment, shell).filter(|&size| size > 0) {
            let (room, mut block) = (usize::from(paragraphs) * 16, Vec::new());
            for string in environment_strings(variables).split_inclusive(|&byte| byte == 0) {
                if block.len() + string.len() < room {
                    block.extend(string);
                }
            }
            block.resize(room, 0);
            self.set_bytes(FarPointer::new(segment, 0), &block);
        }
        self.variables_of(shell)
    }

    /// What a program has changed in the shell's block since that held `published`.
    pub(super) fn variable_changes(&self, shell: u16, published: &Variables) -> VariableChanges {
        let present = self.variables_of(shell);
        let names = published.keys().filter(|name| !present.contains_key(*name)).chain(present.keys());
        let changed = names.filter(|name| !name.is_empty() && published.get(*name) != present.get(*name));
        changed.map(|name| (name.clone(), present.get(name).cloned())).collect()
    }
}
