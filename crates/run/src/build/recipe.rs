//! One call of a compiler, and the program that it gives: a language's row with its blanks filled.

use std::env::consts::EXE_EXTENSION;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::BuildFailure;
use super::compiler::{self, Compiler, Outcome, locate};
use crate::files::{absolute, is_executable};
use crate::language::Placement;
use crate::language::java::JavaOutline;
use crate::process::{Limits, Program, RunError, Runner, Sandbox};
use crate::source::{Solver, SourceFile};

/// The two macros make GCC's and LLVM's containers check their indices.
pub(super) const SANITIZER_FLAGS: [&str; 5] = [
    "-fsanitize=address,undefined",
    "-g",
    "-fno-omit-frame-pointer",
    "-D_GLIBCXX_ASSERTIONS",
    "-D_LIBCPP_HARDENING_MODE=_LIBCPP_HARDENING_MODE_EXTENSIVE",
];

#[derive(Clone, Debug)]
pub(super) struct Recipe {
    pub(super) compiler: Compiler,
    /// The main file is the first.
    pub(super) files: Vec<Placed>,
    pub(super) flags: Vec<&'static str>,
    pub(super) user_flags: Vec<String>,
    /// Where the results go.
    pub(super) folder: PathBuf,
    /// The memory limit and the stack of the runs to come, in bytes.
    pub(super) memory: Option<u64>,
    pub(super) stack: u64,
    /// Whether no other solver is in the folder of the main file.
    pub(super) is_alone: bool,
    /// What the program may read of the user's files, if it is confined.
    pub(super) sandbox: Option<Sandbox>,
}

impl Recipe {
    pub(super) fn compile(&self, runner: &mut Runner) -> Outcome<Program> {
        let (toolchain, folder) = (self.compiler.toolchain, &self.folder);
        fs::create_dir_all(folder)?;
        for (name, text) in toolchain.files {
            fs::write(folder.join(name), text)?;
        }
        let mut call = self.command(toolchain.compile, &self.compiler.file)?;
        if self.compiler.is_untrusted && self.sandbox.is_some() {
            call = call.in_folder(folder.clone()).in_sandbox(self.full_sandbox());
        } else if toolchain.works_in_build_folder {
            call = call.in_folder(folder.clone());
        }
        match compiler::run(call, &self.files, folder, runner)? {
            Ok(printed) => self.program(&printed).map(Ok),
            Err(errors) => Ok(Err(errors)),
        }
    }

    pub(super) fn is_sanitized(&self) -> bool {
        self.flags.contains(&SANITIZER_FLAGS[0])
    }

    /// The main file and its helpers.
    pub(super) fn linked(&self) -> impl Iterator<Item = &Placed> {
        self.files.iter().filter(|placed| placed.is_linked)
    }

    /// The program that has been compiled. `printed` is the compiler's standard output.
    fn program(&self, printed: &str) -> Result<Program, BuildFailure> {
        let (toolchain, executable) = (self.compiler.toolchain, self.executable());
        let is_native = toolchain.run == "{executable}";
        if is_native && !is_executable(&executable) {
            return Err(if executable.exists() { noexec() } else { self.no_entry_point() });
        }
        if cfg!(windows) && is_native {
            reserve_stack(&executable, self.stack)?;
        }

        let mut printed = printed.lines();
        let runtime = match toolchain.run.split(' ').next().unwrap_or_default() {
            "{printed}" => printed.next().and_then(locate),
            name if name.starts_with('{') => None,
            name => Some(self.compiler.sibling(name).map_err(BuildFailure::Error)?),
        };
        let runtime = runtime.unwrap_or_else(|| self.compiler.file.clone());
        let mut program = self.command(toolchain.run, &runtime)?.in_empty_folder();
        if toolchain.has_sanitizers {
            // Solutions rarely free their memory, and no judge minds. A container's check aborts.
            let options = "detect_leaks=0:handle_abort=1:handle_sigill=1:print_legend=0";
            program = program.sanitizer_default("ASAN_OPTIONS", options);
        }

        let mut sandbox = self.full_sandbox();
        // An untrusted interpreter must not choose what it may read.
        if let Some(sandbox) = sandbox.as_mut().filter(|_| !self.compiler.is_untrusted) {
            sandbox.allow_toolchain(&runtime);
            printed.filter(|_| toolchain.is_interpreter).for_each(|folder| sandbox.allow(folder));
        }
        Ok(program.in_sandbox(sandbox))
    }

    /// The sandbox with what was built, and with the compiler's libraries.
    fn full_sandbox(&self) -> Option<Sandbox> {
        let mut sandbox = self.sandbox.clone()?;
        sandbox.allow(&self.folder);
        sandbox.allow_toolchain(&self.compiler.file);
        for folder in self.files[0].source.absolute.ancestors().skip(1) {
            let files = self.compiler.toolchain.looks_up.iter().map(|name| folder.join(name));
            files.filter(|file| !file.is_symlink()).for_each(|file| sandbox.allow(file));
        }
        Some(sandbox)
    }

    fn no_entry_point(&self) -> BuildFailure {
        no_entry_point(&self.files[0].source)
    }

    fn executable(&self) -> PathBuf {
        self.folder.join("solver").with_extension(EXE_EXTENSION)
    }

    /// Fills the blanks of a command. `tool` is the program that its first word stands for.
    fn command(&self, template: &str, tool: &Path) -> Result<Program, BuildFailure> {
        let Compiler { toolchain, arguments, flags, .. } = &self.compiler;
        let mut words: Vec<OsString> = Vec::new();
        for word in template.split_whitespace() {
            match word {
                "{compiler}" | "{printed}" => {
                    words.push(tool.into());
                    words.extend(arguments.iter().map(Into::into));
                }
                "{flags}" => {
                    words.extend(self.flags.iter().map(Into::into));
                    words.extend(flags.iter().chain(&self.user_flags).map(Into::into));
                }
                "{sources}" => words.extend(self.linked().map(|placed| (&placed.file).into())),
                "{names}" => {
                    let pairs = self.files.iter().flat_map(|it| [&it.file, &it.source.absolute]);
                    words.extend(pairs.map(Into::into));
                }
                "{class}" => {
                    let outlines: Vec<_> =
                        self.linked().map(|it| JavaOutline::of(&it.source.code)).collect();
                    let class = outlines[0].main_class(&outlines);
                    words.push(class.ok_or_else(|| self.no_entry_point())?.into());
                }
                _ if words.is_empty() && !word.starts_with('{') => words.push(tool.into()),
                _ => words.extend(self.fill(word)),
            }
        }
        let environment = toolchain.environment.iter().chain(&[("ONLINE_JUDGE", "1")]);
        Ok(environment.fold(Program::new(words), |program, (name, value)| program.env(name, value)))
    }

    /// Fills the blank in a word that stays one word, if its value is known.
    fn fill(&self, word: &str) -> Option<OsString> {
        const MIB: u64 = 1 << 20;
        let Some((before, rest)) = word.split_once('{') else { return Some(word.into()) };
        let (blank, after) = rest.split_once('}').expect("a blank is closed");
        let number = |number: u64| PathBuf::from(number.to_string());
        // A runtime counts only its own frames, and would crash at the system's limit.
        let stack = |bytes: u64| number((bytes.min(1024 * MIB) >> 10).saturating_sub(128).max(64));
        let value = match blank {
            "main" => self.files[0].file.clone(),
            "folder" => absolute(self.files[0].source.folder()),
            "language" => self.files[0].source.language.name.to_lowercase().into(),
            "alone" => number(self.is_alone.into()),
            "build" => self.folder.clone(),
            "executable" => self.executable(),
            // On Windows the compiler's own DLLs are often not in `PATH`.
            "system" => if cfg!(windows) { "-static" } else { "-pthread" }.into(),
            "stack" => stack(self.stack.max(MIB)),
            // There the stack is what the header of the runtime's executable says.
            "granted_stack" if cfg!(windows) => return None,
            "granted_stack" => stack(Limits::granted_stack(self.stack)),
            "first_heap" => number((self.memory.unwrap_or(u64::MAX) / 8 / MIB).clamp(8, 128)),
            // The rest is for the runtime's own code and tables.
            "heap" => number((self.memory? / MIB * 31 / 32).saturating_sub(48).max(16)),
            _ => unreachable!("no row has the blank {blank}"),
        };
        let after = after.replace('/', std::path::MAIN_SEPARATOR_STR);
        Some(
            [Path::new(before), &value, Path::new(&after)]
                .map(Path::as_os_str)
                .into_iter()
                .collect(),
        )
    }
}

pub(super) fn no_entry_point(source: &SourceFile) -> BuildFailure {
    let path = source.path.display();
    BuildFailure::Source(format!("{path}: it has no entry point, such as a `main`"))
}

/// The error for a program in the temporary folder that the system will not run.
pub(super) fn noexec() -> BuildFailure {
    RunError::temporary_folder("it is mounted `noexec`; name another in TMPDIR").into()
}

/// A source, and the file that the compiler reads for it.
#[derive(Clone, Debug)]
pub(super) struct Placed {
    pub(super) source: Arc<SourceFile>,
    /// An absolute path.
    pub(super) file: PathBuf,
    /// Whether the compiler is given it. It finds the others through imports.
    is_linked: bool,
}

/// Puts a solver's sources where its compiler wants them, the main one first. Any copies go into
/// `folder`.
pub(super) fn place(
    solver: &Solver,
    helpers: &[Arc<SourceFile>],
    folder: &Path,
) -> io::Result<Vec<Placed>> {
    let linked = [&solver.main].into_iter().chain(helpers).map(|source| (source, true));
    let mut all = Vec::new();
    for (source, is_linked) in linked.chain(solver.modules.iter().map(|module| (module, false))) {
        all.push(Placed { source: source.clone(), file: source.absolute.clone(), is_linked });
    }
    let placement = solver.main.language.placement;
    if placement == Placement::InPlace && all.iter().all(|placed| placed.source.is_plain_utf8) {
        return Ok(all);
    }

    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    let holds_all = |above: &&Path| all.iter().all(|placed| placed.file.starts_with(above));
    let base = solver.main.absolute.ancestors().skip(1).find(holds_all).unwrap_or(Path::new(""));
    for (index, Placed { source, file, .. }) in all.iter_mut().enumerate() {
        let name = file.file_name().unwrap_or_default().as_ref();
        *file =
            folder.join(file.strip_prefix(base).ok().filter(|it| it.is_relative()).unwrap_or(name));
        match placement {
            Placement::CopiedAs(name) if index == 0 => file.set_file_name(name),
            Placement::CopiedAsClasses => {
                let class = JavaOutline::of(&source.code).public_class;
                let name =
                    class.as_deref().unwrap_or(if index == 0 { "Main" } else { source.stem() });
                *file = folder.join(index.to_string()).join(format!("{name}.java"));
            }
            // Some compilers know an extension only in lower case.
            Placement::Copied | Placement::CopiedAs(_) => {
                file.set_extension(source.language.usual_extension());
            }
            Placement::InPlace => {}
        }
        fs::create_dir_all(file.parent().unwrap_or(folder))?;
        fs::write(&*file, &source.text)?;
    }
    Ok(all)
}

/// Sets the stack of a Windows executable, whose size stands in its header. Each linker has another
/// flag for it, and we do not know which one a compiler calls, so the header is edited instead.
fn reserve_stack(executable: &Path, bytes: u64) -> io::Result<()> {
    /// Where the file gives the offset of its PE signature.
    const SIGNATURE_POINTER: u64 = 0x3c;
    /// `SizeOfStackReserve` follows the signature, the COFF header and 72 bytes of the next one.
    const RESERVE_AFTER_SIGNATURE: u64 = 4 + 20 + 72;
    /// A 32-bit program has no room for much more.
    const MOST_BYTES: u64 = 1 << 30;

    let mut file = File::options().read(true).write(true).open(executable)?;
    let mut signature = [0; 4];
    file.seek(SeekFrom::Start(SIGNATURE_POINTER))?;
    file.read_exact(&mut signature)?;
    file.seek(SeekFrom::Start(u64::from(u32::from_le_bytes(signature)) + RESERVE_AFTER_SIGNATURE))?;
    // In a 64-bit file the field has four more bytes, which are zero already.
    file.write_all(&(bytes.min(MOST_BYTES) as u32).to_le_bytes())
}
