"""Finds statements and blocks in lines of code, by indentation and punctuation. In doubt it finds none."""

import re

NAME = re.compile(r"[A-Za-z_]\w*")
STRING_OR_COMMENT = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|#.*|//.*""")
CALL_OR_ASSIGNMENT = re.compile(r"((let|var|const|final) )?([\w<>\[\]]+ )?[\w.@$\[\]]+ [-+|]?= .*|[\w.@$]+\(.*\);?")
UNFINISHED = tuple("([,\\.+-*/&|=?")
CONDITION_OR_LOOP = re.compile(r"(if|unless|for|while|try|with|begin|do|synchronized)\b")
CONTINUATION = re.compile(r"\}|(end|else|elif|elsif|except|catch|finally|rescue|ensure)\b")
BLOCK_HEAD = re.compile(r".*[{:]|.* do( \|.*\|)?|(def|if|unless|while) .*")


def indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def depth(line: str) -> int:
    return len(indent(line).expandtabs())


def code(line: str) -> str:
    """The line without its indentation, strings and comment."""
    return STRING_OR_COMMENT.sub("", line).strip()


def below(lines: list[str], index: int) -> int:
    """The next line that is not blank, or the number of lines."""
    return next((later for later in range(index + 1, len(lines)) if lines[later].strip()), len(lines))


def line_below(lines: list[str], index: int) -> str:
    later = below(lines, index)
    return lines[later] if later < len(lines) else ""


def head(lines: list[str], index: int) -> int | None:
    """The line that opens the block which this one is in."""
    earlier = (each for each in reversed(range(index)) if code(lines[each]))
    return next((each for each in earlier if depth(lines[each]) < depth(lines[index])), None)


def last_of_block(lines: list[str], opening: int) -> int:
    """The last line of the block that opens there, with its other branches and its closing line."""
    last = opening
    while line := line_below(lines, last):
        is_branch = depth(line) == depth(lines[opening]) and CONTINUATION.match(line.strip())
        if depth(line) <= depth(lines[opening]) and not is_branch:
            break
        last = below(lines, last)
    return last


def only(lines: list[str], wanted: str) -> int | None:
    """The one line that has this text, indentation aside."""
    found = [index for index, line in enumerate(lines) if line.strip() == wanted.strip()]
    return found[0] if len(found) == 1 else None


def is_statement(lines: list[str], index: int) -> bool:
    """Whether the line is a whole call or assignment, which another could follow."""
    line, after = lines[index].strip(), line_below(lines, index)
    return (
        CALL_OR_ASSIGNMENT.fullmatch(line) is not None
        and all(code(line).count(pair[0]) == code(line).count(pair[1]) for pair in ["()", "[]", "{}"])
        and not line.endswith(UNFINISHED)
        and not (index > 0 and code(lines[index - 1]).endswith(UNFINISHED))
        and depth(after) <= depth(lines[index])
        and not after.strip().startswith((".", ",", ")", "]"))
    )
