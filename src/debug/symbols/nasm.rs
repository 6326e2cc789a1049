//! The listing that `nasm -l` writes. Its columns are fixed:
//!
//! ```text
//!      3 00000002 BA[0000]            <1>  mov dx, %1
//! ```
//!
//! The number in angle brackets is the depth of macros and included files.

use super::sources::Sources;
use super::table::{Label, Line, Table, hex, is_among, words};

const DATA: &str =
    "db dw dd dq dt do dy dz resb resw resd resq rest reso resy resz incbin align alignb at istruc iend";
/// The instructions of the 8086 and some later ones, apart from the jumps.
const INSTRUCTIONS: &str = "aaa aad aam aas adc add and bsf bsr bt btc btr bts call cbw cdq clc cld cli cmc cmp cmpsb cmpsd \
    cmpsw cwd daa das dec div enter hlt idiv imul in inc insb insw int int3 into iret lahf lds lea leave les lfs lgs lodsb lodsd \
    lodsw loop loope loopne loopnz loopz lss mov movsb movsd movsw movsx movzx mul neg nop not or out outsb outsw pop popa \
    popad popf push pusha pushad pushf rcl rcr ret retf retn rol ror sahf sal sar sbb scasb scasd scasw shl shld shr shrd \
    stc std sti stosb stosd stosw sub test xchg xlat xlatb xor";
const JUMPS: &str = "ja jae jb jbe jc jcxz je jecxz jg jge jl jle jmp jna jnae jnb jnbe jnc jne jng jnge jnl jnle jno jnp jns \
    jnz jo jp jpe jpo js jz";
const PREFIXES: &str = "rep repe repne repnz repz lock wait cs ds es fs gs ss a16 a32 o16 o32";
/// The name of the section for what follows `absolute` and a number.
const ABSOLUTE: &str = "";
/// `-f bin` aligns sections like this, unless they ask for more.
const DEFAULT_ALIGNMENT: u32 = 4;

struct Row<'a> {
    number: usize,
    offset: Option<u32>,
    object: &'a str,
    depth: usize,
    source: &'a str,
}

impl<'a> Row<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let field =
            |start: usize, end: usize| line.get(start.min(line.len())..end.min(line.len())).map(str::trim);
        let offset = field(7, 15)?;
        let depth = field(35, 40)?.trim_matches(['<', '>']);
        Some(Self {
            number: field(0, 6)?.parse().ok()?,
            offset: if offset.is_empty() { None } else { Some(hex(offset).filter(|_| offset.len() == 8)?) },
            object: field(16, 35)?.trim_end_matches('-'),
            depth: if depth.is_empty() { 0 } else { depth.parse().ok()? },
            source: field(40, usize::MAX)?,
        })
    }
}

fn is_instruction(word: &str) -> bool {
    [INSTRUCTIONS, JUMPS, PREFIXES].iter().any(|list| is_among(word, list))
}

/// As NASM writes it: `100h`, `0x100` or `256`.
fn number(text: &str) -> Option<u32> {
    let digits = text.strip_prefix("0x").or(text.strip_prefix('$')).or(text.strip_suffix(['h', 'H']));
    digits.map_or_else(|| text.parse().ok(), hex)
}

/// Adds the object code of one row. Addresses that are not final are in brackets.
fn add_object(table: &mut Table, object: &str) {
    let (plain, count) = object.split_once('<').unwrap_or((object, ""));
    let mut bytes = Vec::new();
    for (index, part) in plain.split(['[', ']', '(', ')']).enumerate() {
        let byte = |start| hex(part.get(start..start + 2)?).filter(|_| index % 2 == 0).map(|byte| byte as u8);
        bytes.extend((0..part.len() / 2).map(|pair| byte(2 * pair)));
    }
    table.extend_line(&bytes, bytes.len() as u32);
    let Some((kind, count)) = count.trim_end_matches(['>', 'h']).split_once(' ') else { return };
    let (count, so_far) = (hex(count).unwrap_or(0), table.lines.last().map_or(0, |line| line.length));
    table
        .extend_line(&[], if kind == "rep" { so_far.saturating_mul(count.saturating_sub(1)) } else { count });
}

/// What the rows at one depth come from.
#[derive(Clone, Copy)]
struct Origin {
    file: usize,
    /// The line that has called a macro. All its code counts as that line's.
    caller: Option<usize>,
}

#[derive(Default)]
struct Reader {
    table: Table,
    section: usize,
    origin: Option<u32>,
    uninitialised: Vec<usize>,
    /// The last label that is not local.
    scope: String,
    /// The labels that wait for the next offset in their section.
    pending: Vec<(String, usize)>,
    /// The depth of the definitions that are open: macros, structures and repetitions.
    definitions: usize,
    /// What was so at the start of the branch of a condition, until it is known whether that has been assembled.
    branch: Option<Branch>,
}

struct Branch {
    section: usize,
    origin: Option<u32>,
    scope: String,
    pending: usize,
}

impl Reader {
    fn directive(&mut self, name: &str, rest: &[&str]) {
        let argument = rest.first().copied().unwrap_or_default();
        if name.eq_ignore_ascii_case("org") {
            self.origin = number(argument).or(self.origin);
        } else if is_among(name, "section segment") {
            self.section = self.table.section_number(argument, DEFAULT_ALIGNMENT);
            let alignment = rest.iter().find_map(|word| number(word.strip_prefix("align=")?));
            let section = &mut self.table.sections[self.section];
            section.alignment = alignment.unwrap_or(section.alignment);
            if argument == ".bss" || rest.contains(&"nobits") {
                self.uninitialised.push(self.section);
            }
        } else if name.eq_ignore_ascii_case("absolute") && number(argument).is_some() {
            self.section = self.table.section_number(ABSOLUTE, 1);
        } else if is_among(name, "align alignb") {
            let section = &mut self.table.sections[self.section];
            section.alignment = section.alignment.max(number(argument).unwrap_or(0));
        }
    }

    fn is_absolute(&self, section: usize) -> bool {
        self.table.sections[section].name == ABSOLUTE
    }

    fn label(&mut self, name: &str) {
        if name.starts_with("..") || name.contains('%') {
            return;
        }
        let scope = if name.starts_with('.') { &self.scope } else { "" };
        self.pending.push((format!("{scope}{name}"), self.section));
        if !name.starts_with('.') {
            self.scope = name.into();
        }
    }

    /// A branch that has been skipped is listed too. It is known by an instruction that has no offset.
    fn follow_conditions(&mut self, name: &str, row: &Row) {
        let directive = name.to_lowercase();
        if directive.starts_with("%if") || directive.starts_with("%el") {
            let (section, origin, scope) = (self.section, self.origin, self.scope.clone());
            self.branch = Some(Branch { section, origin, scope, pending: self.pending.len() });
        } else if directive == "%endif" || row.offset.is_some() {
            self.branch = None;
        } else if let Some(branch) = self.branch.as_ref().filter(|_| {
            is_instruction(name) || is_among(name, DATA) && !is_among(name, "align alignb istruc iend at")
        }) {
            (self.section, self.origin) = (branch.section, branch.origin);
            self.scope.clone_from(&branch.scope);
            self.pending.truncate(branch.pending);
        }
    }

    fn place_labels(&mut self, section: usize, offset: u32) {
        let placed = self.pending.extract_if(.., |(_, own)| *own == section);
        self.table.labels.extend(placed.map(|(name, _)| Label { name, section, offset }));
    }

    fn statement(&mut self, row: &Row, file: usize, number: usize) {
        let all = words(row.source);
        let (label, statement) = match all[..] {
            [first, ..] if first.ends_with(':') => (Some(first.trim_end_matches(':')), &all[1..]),
            [first, second, ..]
                if is_among(second, DATA) && !is_among(first, "times") || is_among(second, "times") =>
            {
                (Some(first), &all[1..])
            }
            // Without an offset, this may be a macro and its argument.
            [first, second, ..]
                if row.offset.is_some()
                    && is_instruction(second)
                    && !is_instruction(first)
                    && !is_among(first, "times")
                    && !is_among(first, DATA)
                    && !is_among(second, "cs ds es fs gs ss") =>
            {
                (Some(first), &all[1..])
            }
            _ => (None, &all[..]),
        };
        let name = statement.first().copied().unwrap_or_default();
        if is_among(name, "%macro %imacro %rep struc") {
            self.definitions += 1;
        } else if is_among(name, "%endmacro %endm %endrep endstruc") {
            self.definitions = self.definitions.saturating_sub(1);
        }
        if self.definitions > 0 || is_among(name, "equ") {
            return;
        }
        if let Some(label) = label {
            self.label(label);
        }
        self.directive(name, statement.get(1..).unwrap_or_default());
        self.follow_conditions(name, row);
        if let Some(offset) = row.offset {
            self.place_labels(self.section, offset);
            if self.is_absolute(self.section) {
                return;
            }
            let is_data = is_among(name, DATA)
                || is_among(name, "times") && statement.iter().any(|word| is_among(word, DATA));
            self.table.lines.push(Line {
                file,
                number,
                section: self.section,
                offset,
                length: 0,
                is_code: !is_data,
            });
            add_object(&mut self.table, row.object);
        }
    }

    fn finish(mut self) -> Table {
        for index in 0..self.table.sections.len() {
            self.place_labels(index, self.table.sections[index].size);
        }
        let mut order =
            Vec::from_iter((0..self.table.sections.len()).filter(|&index| !self.is_absolute(index)));
        order.sort_by_key(|index| self.uninitialised.contains(index));
        self.table.sections[0].alignment = 1;
        self.table.lay_out(&order, self.origin.unwrap_or(0).into(), self.origin.is_some());
        self.table
    }
}

/// `None` if the text is not such a listing.
pub fn parse(text: &str, sources: &Sources) -> Option<Table> {
    let rows = || text.lines().filter_map(Row::parse);
    rows().find(|row| row.offset.is_some())?;
    let mut reader = Reader::default();
    reader.table.section_number(".text", 1);
    let main = Origin { file: reader.table.file_number(sources.path_of(&sources.main_name())), caller: None };
    // The origin of each depth, and of one more if the last row should lead deeper.
    let mut origins = vec![main];
    let mut previous = "";
    for row in rows() {
        if row.object.starts_with('*') {
            // Only this warning tells such a label from a macro.
            if let ([name], true) = (&words(previous)[..], row.source.contains("label alone on a line")) {
                reader.label(name);
            }
            continue;
        }
        previous = row.source;
        if row.source.is_empty() {
            if row.offset.is_some() && reader.definitions == 0 && !reader.is_absolute(reader.section) {
                add_object(&mut reader.table, row.object);
            }
            continue;
        }
        origins.truncate(row.depth + 1);
        let origin = origins[origins.len() - 1];
        let number = origin.caller.unwrap_or(row.number);
        reader.statement(&row, origin.file, number);
        let first = words(row.source).first().copied().unwrap_or_default();
        origins.push(match row.source.split(['"', '\'', '<', '>']).nth(1) {
            Some(name) if is_among(first, "%include") => {
                Origin { file: reader.table.file_number(sources.path_of(name)), caller: None }
            }
            _ if is_among(first, "%endrep") => origin,
            _ => Origin { caller: Some(number), ..origin },
        });
    }
    Some(reader.finish())
}
