//! One call of a compiler, and the program that it gives: a language's row with its blanks filled.

use std::env::consts::EXE_EXTENSION;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::BuildFailure;
use super::compiler::{self, Compiler, Outcome, locate};
use crate::files::{absolute, is_executable, name_of};
use crate::language::{Placement, java};
use crate::neighbours::Solver;
use crate::process::{Limits, Program, RunError, Runner, Sandbox};
use crate::source::SourceFile;

/// The two macros make GCC's and LLVM's containers check their indices.
const SANITIZER_FLAGS: [&str; 5] = [
    "-fsanitize=address,undefined",
    "-g",
    "-fno-omit-frame-pointer",
    "-D_GLIBCXX_ASSERTIONS",
    "-D_LIBCPP_HARDENING_MODE=_LIBCPP_HARDENING_MODE_EXTENSIVE",
];

#[derive(Clone, Debug)]
pub(super) struct Recipe {
    pub(super) compiler: Compiler,
    pub(super) solver: Solver,
    /// What the compiler reads for each of the solver's sources, by absolute paths.
    pub(super) files: Vec<PathBuf>,
    /// Those of the attempt.
    pub(super) flags: Vec<&'static str>,
    /// Completes "It needs", if the attempt is not the usual one.
    pub(super) fallback: Option<String>,
    pub(super) is_sanitized: bool,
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
    pub(super) fn compile(&mut self, solver: Solver, runner: &mut Runner) -> Outcome<Program> {
        self.files = place(&solver, &self.folder.join("sources"))?;
        self.solver = solver;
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
        match compiler::run(call, &self.placed(), folder, runner)? {
            Ok(printed) => self.program(&printed).map(Ok),
            Err(errors) => Ok(Err(errors)),
        }
    }

    /// Each source, the main one first, with the file that the compiler has read for it.
    pub(super) fn placed(&self) -> Vec<(&SourceFile, &Path)> {
        self.solver.sources().zip(&self.files).map(|(source, file)| (&**source, &**file)).collect()
    }

    /// What the author should know of the build.
    pub(super) fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        let helpers: Vec<_> = self.solver.helpers.iter().map(|it| name_of(&it.path)).collect();
        if !helpers.is_empty() {
            notes.push(format!("built with {}", helpers.join(", ")));
        }
        if self.compiler.toolchain.is_interpreter && !self.solver.has_entry_point() {
            notes.push("seems to have no entry point, such as a call of `main()`".into());
        }
        notes.extend(self.fallback.iter().map(|fallback| format!("needs {fallback}")));
        notes
    }

    /// The program that has been compiled. `printed` is the compiler's standard output.
    fn program(&self, printed: &str) -> Result<Program, BuildFailure> {
        let (toolchain, executable) = (self.compiler.toolchain, self.executable());
        let is_native = toolchain.run == "{executable}";
        if is_native && !is_executable(&executable) {
            let main = &self.solver.main;
            return Err(if executable.exists() { noexec() } else { no_entry_point(main) });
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
        for folder in self.solver.main.absolute.ancestors().skip(1) {
            let files = self.compiler.toolchain.looks_up.iter().map(|name| folder.join(name));
            files.filter(|file| !file.is_symlink()).for_each(|file| sandbox.allow(file));
        }
        Some(sandbox)
    }

    fn executable(&self) -> PathBuf {
        self.folder.join("solver").with_extension(EXE_EXTENSION)
    }

    /// Fills the blanks of a command. `tool` is the program that its first word stands for.
    fn command(&self, template: &str, tool: &Path) -> Result<Program, BuildFailure> {
        let Compiler { toolchain, arguments, flags, .. } = &self.compiler;
        let solver = &self.solver;
        let mut words: Vec<OsString> = Vec::new();
        for word in template.split_whitespace() {
            match word {
                "{compiler}" | "{printed}" => {
                    words.push(tool.into());
                    words.extend(arguments.iter().map(Into::into));
                }
                "{flags}" => {
                    let sanitizers = SANITIZER_FLAGS.iter().filter(|_| self.is_sanitized);
                    words.extend(self.flags.iter().chain(sanitizers).map(Into::into));
                    words.extend(flags.iter().map(Into::into));
                }
                "{sources}" => {
                    words.extend(self.files[..=solver.helpers.len()].iter().map(Into::into))
                }
                "{names}" => {
                    for (source, file) in self.placed() {
                        let may_replace = self.is_alone && !source.has_entry_point;
                        words.extend([file, &source.absolute].map(Into::into));
                        words.push(u8::from(may_replace).to_string().into());
                    }
                }
                "{class}" => {
                    let class = java::main_class(solver);
                    words.push(class.ok_or_else(|| no_entry_point(&solver.main))?.into());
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
            "main" => self.files[0].clone(),
            "folder" => absolute(self.solver.main.folder()),
            "language" => self.solver.main.language.name.to_lowercase().into(),
            "tmpfile" if self.sandbox.is_none() || !self.solver.mentions("tmpfile") => return None,
            "tmpfile" => self.folder.join("tmpfile.c"),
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
        Some([before.as_ref(), value.as_os_str(), after.as_ref()].into_iter().collect())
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

/// Puts a solver's sources where its compiler wants them, and gives their paths. Any copies go into
/// `folder`.
fn place(solver: &Solver, folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files: Vec<_> = solver.sources().map(|source| source.absolute.clone()).collect();
    if !solver.sources().any(|source| source.needs_copy) {
        return Ok(files);
    }

    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    let holds_all = |above: &&Path| files.iter().all(|file| file.starts_with(above));
    let base = solver.main.absolute.ancestors().skip(1).find(holds_all).unwrap_or(Path::new(""));
    for (index, (source, file)) in solver.sources().zip(&mut files).enumerate() {
        let name = file.file_name().unwrap_or_default().as_ref();
        let below = file.strip_prefix(base).ok().filter(|it| it.is_relative()).unwrap_or(name);
        *file = folder.join(&*below.to_string_lossy());
        match solver.main.language.placement {
            Placement::CopiedAs(name) if index == 0 => file.set_file_name(name),
            Placement::CopiedAsClasses => {
                let usual = if index == 0 { "Main" } else { source.stem() };
                let name = java::public_class(source).unwrap_or(usual.into());
                *file = folder.join(index.to_string()).join(format!("{name}.java"));
            }
            // Some compilers know an extension only in lower case.
            Placement::Copied | Placement::CopiedAs(_) => {
                file.set_extension(source.language.usual_extension());
            }
            Placement::InPlace | Placement::InPlaceIfUtf8 => {}
        }
        fs::create_dir_all(file.parent().unwrap_or(folder))?;
        fs::write(&*file, &source.text)?;
    }
    Ok(files)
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
