"""Compiles a solver to bytecode that behaves as its main file would, for Python 2 and 3.

The arguments are the file to write, and three for each source, the main one first: the file to read;
the user's path for it, which differs if that is a copy; and 1 if it may replace an installed module.
It prints the real interpreter, since a launcher such as pyenv's would slow down every run,
and then the folders of its modules.
"""
import ast, codecs, marshal, os, re, sys, traceback

target, files, names, may_replace = sys.argv[1], sys.argv[2::3], sys.argv[3::3], sys.argv[4::3]
build = os.path.realpath(os.path.dirname(target))
libraries = [it for it in sys.path if os.path.isdir(it) and os.path.realpath(it) not in (build, os.getcwd())]

# This runs before the solver's first statement. Python passes over a folder that it may not
# search, so the hook says why a module was not found.
PRELUDE = """
def _start(sys, os, main, build, folders, are_first):
    def check(folder):
        try:
            os.listdir(folder or ".")
        except OSError as error:
            if error.errno == 13:
                sys.stderr.write("%%s\\n" %% error)
        raise ImportError
    sys.path_hooks.insert(0, check)
    sys.argv[0] = main
    rest = [it for it in sys.path if it != build]
    sys.path[:] = folders + rest if are_first else rest + folders
    return main
__file__ = _start(__import__("sys"), __import__("os"), %r, %r, %r, %r)
del _start
"""

LITERAL_OR_COMMENT = re.compile(r"""(?s)("{3}|'{3}|"|')(?:\\.|(?!\1).)*?\1|#[^\n]*""")
PYTHON_2_SYNTAX = re.compile(
    r"""(?m)(^|[:;])[ \t]*(print|exec)\b[ \t]*[\w"\[]|\b(except|raise) +[\w.]+ *,|<>|`.+`|\b\d+L\b"""
    r"""|\blambda *\(|\bdef \w+\(([\w ,]*,)? *\("""
)


def modules_in(folder, among=None):
    for name in os.listdir(folder):
        module = name.split(".")[0]
        if among is None or module in among:
            if name.endswith((".py", ".so", ".pyd")) or os.path.exists(os.path.join(folder, name, "__init__.py")):
                yield module


def module_of(path):
    """The name by which the solver imports one of its files, or the package around it."""
    return os.path.relpath(path, os.path.dirname(names[0])).split(os.sep)[0].split(".")[0]


def read(file, name):
    """The text is in UTF-8, whatever it declares."""
    with open(file, "rb") as source:
        text = re.sub(b"^" + codecs.BOM_UTF8, b"", source.read())
    text = codecs.BOM_UTF8 + re.sub(b"(?m)^([ \t]*#.*)coding[:=]", b"\\1", text)
    if file != name:
        with open(file, "wb") as copy:
            copy.write(text)
    return text


def calls_python_2(tree):
    """Python 3 compiles such a source, and fails only when it runs."""
    nodes = list(ast.walk(tree))
    called = set(getattr(it.func, "id", None) for it in nodes if isinstance(it, ast.Call))
    own = set(it.id for it in nodes if isinstance(it, ast.Name) and isinstance(it.ctx, ast.Store))
    own.update(getattr(it, "asname", None) or getattr(it, "name", None) for it in nodes)
    # A source that is written for both looks at the version, or tries.
    words = set(getattr(it, "id", None) or getattr(it, "attr", None) for it in nodes)
    is_for_both = "input" in called or words & set(["NameError", "version", "version_info"])
    return not is_for_both and bool(set(["raw_input", "xrange"]) & called - own)


def parse(file, name, may_be_python_2):
    text = read(file, name)
    try:
        tree = compile(text, name, "exec", ast.PyCF_ONLY_AST, True)
        compile(text, name, "exec", 0, True)
    except (SyntaxError, ValueError) as error:
        message = "".join(traceback.format_exception_only(type(error), error))
        code = LITERAL_OR_COMMENT.sub(lambda it: '""' if it.group(1) else "", text[3:].decode("utf-8", "replace"))
        if may_be_python_2 and PYTHON_2_SYNTAX.search(code):
            message += "It is written in Python 2."
        sys.exit(message)
    if may_be_python_2 and file == files[0] and calls_python_2(tree):
        sys.exit("It is written in Python 2, as it calls raw_input or xrange.")
    return tree


# A solver called `queue.py` must not replace Python's `queue`, for itself or for its neighbours.
# A solver that has its folder to itself may well bring a `queue.py` of its own.
folders = [os.path.dirname(it) for it in sorted(set([files[0], names[0]]), key=lambda it: it == names[0])]
installed = set(name for folder in libraries for name in modules_in(folder))
clashes = set(modules_in(folders[-1], installed))
rights = [right for name, right in zip(names, may_replace) if module_of(name) in clashes]
are_first = not clashes or set(rights) == set("1")

may_be_python_2 = bytes is not str and not re.match(b"#!.*(python|pypy)3", read(files[0], names[0])[3:])
tree = parse(files[0], names[0], may_be_python_2)
for file, name in zip(files[1:], names[1:]):
    if are_first or module_of(name) not in clashes:
        parse(file, name, may_be_python_2)

# Only a docstring may come before `from __future__`.
at = int(ast.get_docstring(tree) is not None)
while at < len(tree.body) and getattr(tree.body[at], "module", None) == "__future__":
    at += 1
tree.body[at:at] = ast.parse(PRELUDE % (names[0], build, folders, are_first)).body

if bytes is str:
    import imp
    header = imp.get_magic() + b"\0" * 4
else:
    import importlib.util
    header = importlib.util.MAGIC_NUMBER + b"\0" * (12 if sys.version_info >= (3, 7) else 8)
with open(target, "wb") as bytecode:
    bytecode.write(header + marshal.dumps(compile(tree, names[0], "exec", 0, True)))

lines = "\n".join([sys.executable] + libraries)
getattr(sys.stdout, "buffer", sys.stdout).write(lines if bytes is str else lines.encode("utf-8", "replace"))
