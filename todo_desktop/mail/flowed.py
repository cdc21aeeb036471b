"""format=flowed (RFC 3676), where a line that ends in a space goes on in the next."""


def unflow(text: str, *, delete_space: bool) -> str:
    paragraphs: list[tuple[int, list[str]]] = []
    goes_on = False
    for line in text.split("\n"):
        content = line.lstrip(">")
        depth = len(line) - len(content)
        content = content.removeprefix(" ")
        is_signature_mark = content == "-- "
        if not goes_on or depth != paragraphs[-1][0] or is_signature_mark:
            paragraphs.append((depth, []))
        goes_on = content.endswith(" ") and not content.isspace() and not is_signature_mark
        paragraphs[-1][1].append(content[:-1] if goes_on and delete_space else content)
    return "\n".join(">" * depth + " " * bool(depth) + "".join(pieces) for depth, pieces in paragraphs)
