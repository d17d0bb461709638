"""Discord's documented limits on what a bot sends. Each check yields what is wrong."""

import re

UPLOAD = 10 * 1024 * 1024
SUBCOMMAND, STRING, INTEGER, BOOLEAN, USER, ATTACHMENT = 1, 3, 4, 5, 6, 11
SLASH, USER_MENU, MESSAGE_MENU = 1, 2, 3
BUTTON, SELECT, TEXT_INPUT, LABEL = 2, 3, 4, 18
ONE_LINE = 1


def _size(what, value, low, high):
    if not low <= len(value) <= high:
        yield f"{what} has length {len(value)}, not {low} to {high}"


def _unique(what, values):
    if len(set(values)) != len(values):
        yield f"{what} repeat: {values}"


def commands(declared, user_installs):
    yield from _size("the list of slash commands", [c for c in declared if c["type"] == SLASH], 0, 100)
    for kind in (USER_MENU, MESSAGE_MENU):
        yield from _size("a list of context menus", [c for c in declared if c["type"] == kind], 0, 15)
    yield from _unique("command names", [(c["type"], c["name"]) for c in declared])
    for command in declared:
        if 1 in command.get("integration_types", []) and not user_installs:
            yield f"{command['name']} is for user installs, which the application does not offer"
        if command["type"] == SLASH:
            yield from _command(command)
            if _characters(command) > 8000:
                yield f"{command['name']} has more than 8,000 characters"
        else:
            yield from _size("a menu's name", command["name"], 1, 32)
            if command.get("description") or command.get("options"):
                yield "a context menu has no description and no options"


def _characters(item):
    own = sum(len(str(item.get(key, ""))) for key in ("name", "description", "value"))
    return own + sum(map(_characters, item.get("options", []) + item.get("choices", [])))


def _command(item):
    name, options = item["name"], item.get("options", [])
    if not re.fullmatch(r"[-\w]{1,32}", name) or name != name.lower():
        yield f"{name!r} is not a valid name"
    yield from _size(f"the description of {name}", item["description"], 1, 100)
    yield from _size(f"the options of {name}", options, 0, 25)
    yield from _unique(f"the options of {name}", [option["name"] for option in options])
    required = [option.get("required", False) for option in options]
    if required != sorted(required, reverse=True):
        yield f"{name} has a required option after an optional one"
    if len({option["type"] == SUBCOMMAND for option in options}) > 1:
        yield f"{name} mixes subcommands and options"
    if item.get("autocomplete") and item.get("choices"):
        yield f"{name} has both autocomplete and choices"
    if not 1 <= item.get("max_length", 1) <= 6000:
        yield f"{name} has a max_length outside 1 to 6,000"
    yield from choices(item.get("choices", []))
    for option in options:
        yield from _command(option)


def choices(offered):
    yield from _size("the list of choices", offered, 0, 25)
    for choice in offered:
        yield from _size("a choice's name", choice["name"], 1, 100)
        yield from _size("a choice's value", str(choice["value"]), 1, 100)


def message(body, uploads):
    if not ((body.get("content") or "").strip() or uploads or body.get("components")):
        yield "the message is empty"
    yield from _size("the content", body.get("content") or "", 0, 2000)
    yield from _size("the nonce", str(body.get("nonce", "")), 0, 25)
    yield from _size("the list of files", uploads, 0, 10)
    yield from _size("the list of mentions", body.get("allowed_mentions", {}).get("users", []), 0, 100)
    for attachment in body.get("attachments", []):
        yield from _size("alt text", attachment.get("description", ""), 0, 1024)
    yield from _components(body.get("components", []))


def _components(rows):
    yield from _size("the list of rows", rows, 0, 5)
    yield from _unique("custom ids", [each["custom_id"] for row in rows for each in row["components"]])
    for row in rows:
        has_select = any(each["type"] == SELECT for each in row["components"])
        yield from _size("a row", row["components"], 1, 1 if has_select else 5)
        for each in row["components"]:
            yield from _size("a custom id", each["custom_id"], 1, 100)
            if each["type"] == BUTTON:
                yield from _size("a button's label", each.get("label", ""), 1, 80)
            else:
                yield from _select(each["options"])


def _select(options):
    yield from _size("a menu", options, 1, 25)
    yield from _unique("a menu's values", [option["value"] for option in options])
    for option in options:
        yield from _size("a menu's label", option["label"], 1, 100)
        yield from _size("a menu's value", option["value"], 1, 100)
        yield from _size("a menu's description", option.get("description", ""), 0, 100)


def modal(body):
    yield from _size("a modal's custom id", body["custom_id"], 1, 100)
    yield from _size("a modal's title", body["title"], 1, 45)
    yield from _size("a modal", body["components"], 1, 5)
    for each in body["components"]:
        if (each["type"], each.get("component", {}).get("type")) != (LABEL, TEXT_INPUT):
            yield "a text input belongs in a label"
            continue
        yield from _size("a label", each["label"], 1, 45)
        yield from _size("a label's description", each.get("description", ""), 0, 100)
        if not 1 <= each["component"].get("max_length", 1) <= 4000:
            yield "a text input has a max_length outside 1 to 4,000"


def thread(body):
    yield from _size("a thread's name", body["name"], 1, 100)
    if body.get("auto_archive_duration") not in (None, 60, 1440, 4320, 10080):
        yield "a thread cannot have that auto_archive_duration"
