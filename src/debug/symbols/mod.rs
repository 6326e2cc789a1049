//! Names and source lines, from listings and maps, and where their program is in memory.

mod map;
mod masm;
mod nasm;
mod sources;
mod table;
#[cfg(test)]
mod tests;

use super::place::Place;
use crate::Error;
use crate::board::Board;
use crate::dos::frame::Location;
use crate::dos::program::Process;
use crate::error::suggestion;
use crate::session::Files;
use crate::text::{self, mask_controls};
use sources::Sources;
use std::ops::Range;
use std::path::{Path, PathBuf};
use table::{Line, Section, Table};

/// Fewer bytes of code than this would be found in memory by chance.
const SHORTEST_SIGNATURE: usize = 8;
/// A listing is of another build if all but one of this many bytes of code in a row differ. A linker changes fewer,
/// and so does a new constant, which moves nothing.
const STALE_RUN: usize = 8;
const PSP_PARAGRAPHS: u16 = 0x10;

/// The name of a process's file, without its extension.
pub fn stem_of((_, name): &Process) -> String {
    name.to_string().split('.').next().unwrap_or_default().into()
}

/// The segment that the addresses in a program's image count from.
pub fn base_of((psp, name): &Process) -> u16 {
    match name.to_string().split_once('.') {
        Some((_, "COM")) => *psp,
        Some(_) => psp.wrapping_add(PSP_PARAGRAPHS),
        // A boot sector.
        None => 0,
    }
}

/// Where a section lies in an image: where it is expected, or else where it is next found.
fn find_in(image: &[u8], section: &Section) -> Option<i64> {
    let holds = |start: &i64| {
        let byte = |offset: u32| image.get(usize::try_from(start + i64::from(offset)).ok()?);
        section.signature.iter().all(|(offset, wanted)| byte(*offset) == Some(wanted))
    };
    let first = -i64::from(section.signature.first()?.0);
    let elsewhere = (section.start..image.len() as i64).chain(first..section.start.min(image.len() as i64));
    let elsewhere =
        elsewhere.take(if section.signature.len() < SHORTEST_SIGNATURE { 0 } else { image.len() });
    [section.start].into_iter().chain(elsewhere).find(holds)
}

struct Module {
    path: PathBuf,
    table: Table,
    /// The stem of its program's name, in capitals.
    program: String,
    /// See [`base_of`]. It is known once the program has been seen in memory.
    base: Option<u16>,
    /// The innermost process when the program was last looked for.
    searched: Option<Option<Process>>,
}

impl Module {
    /// Puts a listing's sections where a map has one of their names, or else a segment of their name.
    fn place_by(&mut self, map: &Table) {
        let Table { sections, labels, .. } = &mut self.table;
        let publics = std::collections::BTreeMap::from_iter(
            map.labels.iter().map(|label| (label.name.to_uppercase(), label)),
        );
        for (index, section) in sections.iter_mut().enumerate() {
            let by_label = labels.iter().filter(|label| label.section == index).find_map(|label| {
                let public = publics.get(&label.name.to_uppercase())?;
                Some((public.section, map.address(public.section, public.offset) - i64::from(label.offset)))
            });
            let named =
                map.sections.iter().position(|segment| segment.name.eq_ignore_ascii_case(&section.name));
            if let Some((segment, start)) =
                by_label.or(named.map(|segment| (segment, map.sections[segment].start)))
            {
                section.start = start;
                section.frame = map.sections[segment].frame;
            }
        }
    }

    /// Corrects the sections' places by their bytes. Returns whether any code was found in this process.
    fn place_in(&mut self, board: &Board, process: &Process) -> bool {
        let image =
            board.bus.memory.conventional().get(usize::from(base_of(process)) * 16..).unwrap_or_default();
        let sections = &mut self.table.sections;
        let is_found = sections.iter().any(|section| section.has_code && find_in(image, section).is_some());
        for section in sections.iter_mut().filter(|_| is_found) {
            section.start = find_in(image, section).unwrap_or(section.start);
            if !(0..=0xFFFF).contains(&(section.start - i64::from(section.frame) * 16)) {
                section.frame = (section.start.max(0) / 16) as u16;
            }
        }
        is_found
    }

    fn bind(&mut self, board: &Board, ended: Option<Process>) {
        let innermost = board.processes().last().copied();
        let (is_first, is_new) =
            (self.searched.is_none(), self.searched.replace(innermost) != Some(innermost));
        if !is_new {
            return;
        }
        let processes = || board.processes().iter().rev().chain(&ended);
        let own = match processes().find(|process| stem_of(process) == self.program) {
            Some(own) if self.base.is_none() => {
                self.place_in(board, own);
                Some(own)
            }
            None if self.base.is_none() && self.table.is_map => processes().next().filter(|_| is_first),
            None if self.base.is_none() => processes().find(|process| self.place_in(board, process)),
            own => own,
        };
        if let Some(own) = own {
            self.program = stem_of(own);
            self.base = Some(base_of(own));
        }
    }

    /// The first line of a listing from which memory holds other code.
    fn first_stale_line(&self, board: &Board) -> Option<&Line> {
        let image = board.bus.memory.conventional().get(usize::from(self.base?) * 16..)?;
        self.table.sections.iter().enumerate().find_map(|(index, section)| {
            let differs = |&&(offset, byte): &&(u32, u8)| {
                usize::try_from(self.table.address(index, offset)).ok().and_then(|at| image.get(at))
                    != Some(&byte)
            };
            let run = section
                .code
                .windows(STALE_RUN)
                .find(|run| run.iter().filter(differs).count() + 1 >= STALE_RUN)?;
            let (offset, _) = run.iter().find(differs)?;
            self.table
                .lines
                .iter()
                .rfind(|line| line.section == index && line.is_code && line.offset <= *offset)
        })
    }

    /// The address in the image of a linear address.
    fn in_image(&self, linear: u32) -> Option<i64> {
        Some(i64::from(linear) - i64::from(self.base?) * 16)
    }

    fn addresses(&self, line: &Line) -> Range<i64> {
        let start = self.table.address(line.section, line.offset);
        start..start + i64::from(line.length.max(1))
    }

    fn found(&self, section: usize, offset: u32) -> Found {
        let (address, frame) = (self.table.address(section, offset), self.table.sections[section].frame);
        let place = self.base.map(|base| Place {
            location: Location {
                segment: base.wrapping_add(frame),
                offset: (address - i64::from(frame) * 16) as u32,
            },
            linear: (i64::from(base) * 16 + address) as u32,
            wraps: false,
        });
        Found { program: self.program.clone(), address, place }
    }
}

pub struct Found {
    pub program: String,
    /// In the program's image.
    pub address: i64,
    /// `None` until the program has been loaded.
    pub place: Option<Place>,
}

/// Listings come before maps, since they say more.
#[derive(Default)]
pub struct Symbols(Vec<Module>);

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_uppercase()
}

impl Symbols {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn load(&mut self, path: &Path, script_folder: &Path, files: &dyn Files) -> Result<(), String> {
        let text =
            text::decode(&files.read(path).map_err(|cause| Error::file(path.display(), &cause).to_string())?);
        let sources = Sources { path, script_folder, files };
        let table = [nasm::parse, map::parse, masm::parse].iter().find_map(|parse| parse(&text, &sources));
        let table = table.ok_or_else(|| {
            format!("{} is not a linker's map, or a listing of NASM or MASM", path.display())
        })?;
        let program = path.file_stem().unwrap_or_default().to_string_lossy().to_uppercase();
        self.0.retain(|module| module.path != path);
        self.0.push(Module { path: path.into(), table, program, base: None, searched: None });
        self.0.sort_by_key(|module| module.table.is_map);
        self.link();
        Ok(())
    }

    /// Joins each listing to the map of its own name, or to the only map.
    fn link(&mut self) {
        let first_map = self.0.partition_point(|module| !module.table.is_map);
        let (listings, maps) = self.0.split_at_mut(first_map);
        for listing in listings {
            let is_alone = maps.len() == 1;
            let Some(map) = maps.iter_mut().find(|map| is_alone || map.program == listing.program) else {
                continue;
            };
            listing.place_by(&map.table);
            listing.program.clone_from(&map.program);
            listing.base = None;
            listing.searched = None;
            // MASM gives the linker the lines of an included file as if they were the main file's.
            let listed = Vec::from_iter(listing.table.files.iter().map(|file| file_name(file)));
            let Table { lines, files, .. } = &mut map.table;
            lines.retain(|line| !listed.contains(&file_name(&files[line.file])));
        }
    }

    /// Looks for the programs among the running processes, and in the one that has ended.
    pub fn bind(&mut self, board: &Board, ended: Option<Process>) {
        for module in &mut self.0 {
            module.bind(board, ended);
        }
    }

    /// Drops a listing that has a program's name but not its code. That program must not have run yet.
    pub fn check_build(&mut self, path: &Path, board: &Board) -> Result<(), String> {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let own =
            self.0.iter().find(|module| module.path == path && module.program.eq_ignore_ascii_case(&stem));
        let Some((module, line)) = own.and_then(|module| Some((module, module.first_stale_line(board)?)))
        else {
            return Ok(());
        };
        let cause = format!(
            "{} does not match the program from {}:{} on; build both again, and do not pack the program",
            path.display(),
            module.table.files[line.file].display(),
            line.number
        );
        self.0.retain(|module| module.path != path);
        Err(cause)
    }

    fn check_loaded(&self) -> Result<(), String> {
        if self.is_empty() {
            Err("there are no symbols; `symbols FILE` reads a listing or a map".into())
        } else {
            Ok(())
        }
    }

    /// The letter case counts only where it tells two names apart. The underscore of a C compiler may be left out.
    pub fn find_label(&self, name: &str) -> Result<Found, String> {
        self.check_loaded()?;
        let labels =
            || self.0.iter().flat_map(|module| module.table.labels.iter().map(move |label| (module, label)));
        let (module, label) = (labels().find(|(_, label)| label.name == name))
            .or_else(|| labels().find(|(_, label)| label.name.eq_ignore_ascii_case(name)))
            .or_else(|| {
                labels().find(|(_, label)| {
                    label.name.strip_prefix('_').is_some_and(|rest| rest.eq_ignore_ascii_case(name))
                })
            })
            .ok_or_else(|| {
                format!(
                    "there is no symbol {name}{}",
                    suggestion(name, labels().map(|(_, label)| label.name.as_str()))
                )
            })?;
        Ok(module.found(label.section, label.offset))
    }

    /// The first line from `number` on that has code or data.
    pub fn find_line(&self, file: &str, number: usize) -> Result<Found, String> {
        self.check_loaded()?;
        let name = file_name(file.replace('\\', "/").as_ref());
        let lines = self.0.iter().flat_map(|module| {
            let is_named = Vec::from_iter(module.table.files.iter().map(|path| file_name(path) == name));
            module.table.lines.iter().filter(move |line| is_named[line.file]).map(move |line| (module, line))
        });
        let lines = Vec::from_iter(lines);
        let next = lines.iter().filter(|(_, line)| line.number >= number).min_by_key(|(_, line)| line.number);
        match next {
            Some((module, line)) => Ok(module.found(line.section, line.offset)),
            None if lines.is_empty() => Err(format!("the symbols have no lines of {file}")),
            None => Err(format!("{file} has no code from line {number} on")),
        }
    }

    /// The nearest label before an address in its section, and the distance from it.
    pub fn label_at(&self, linear: u32) -> Option<String> {
        let candidates = self.0.iter().filter_map(|module| {
            let (table, address) = (&module.table, module.in_image(linear)?);
            let distances = table
                .labels
                .iter()
                .rev()
                .map(|label| (address - table.address(label.section, label.offset), label));
            let within = distances.filter(|&(distance, label)| {
                distance == 0
                    || (distance > 0
                        && address < table.address(label.section, table.sections[label.section].size))
            });
            within.min_by_key(|&(distance, _)| distance)
        });
        let (distance, label) = candidates.min_by_key(|&(distance, _)| distance)?;
        let name = mask_controls(&label.name);
        Some(if distance == 0 { name } else { format!("{name}+{distance:X}") })
    }

    fn line(&self, linear: u32) -> Option<(&Module, &Line)> {
        self.0.iter().find_map(|module| {
            let address = module.in_image(linear)?;
            Some((module, module.table.lines.iter().rfind(|line| module.addresses(line).contains(&address))?))
        })
    }

    /// `FILE:LINE`
    pub fn line_at(&self, linear: u32) -> Option<String> {
        let (module, line) = self.line(linear)?;
        Some(mask_controls(&format!(
            "{}:{}",
            module.table.files[line.file].file_name()?.display(),
            line.number
        )))
    }

    /// False if a listing has data there, or the middle of an instruction.
    pub fn may_start_instruction(&self, linear: u32) -> bool {
        self.line(linear).is_none_or(|(module, line)| {
            module.table.is_map
                || (line.is_code && module.in_image(linear) == Some(module.addresses(line).start))
        })
    }

    /// The program, the file, the number and the addresses in the image of each line with code.
    pub fn code_lines(&self) -> impl Iterator<Item = (&str, &Path, usize, Range<i64>)> {
        self.0.iter().flat_map(|module| {
            let lines = module.table.lines.iter().filter(|line| line.is_code);
            lines.map(move |line| {
                (
                    module.program.as_str(),
                    module.table.files[line.file].as_path(),
                    line.number,
                    module.addresses(line),
                )
            })
        })
    }
}
