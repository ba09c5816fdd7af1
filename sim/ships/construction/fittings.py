"""Limits on armor, options, controls, software and components."""

from collections import Counter
from collections.abc import Iterator

from sim.ships.construction import parts, problems
from sim.ships.construction.design import Design


def fitting_problems(design: Design, jump: int) -> Iterator[problems.Problem]:
    yield from _hull_problems(design)
    yield from _computer_problems(design, jump)
    yield from _component_problems(design)


def _repeated(options: tuple[str, ...]) -> Iterator[problems.Problem]:
    for option, count in Counter(options).items():
        if count > 1:
            yield problems.PartOverLimit(option, count, most=1)


def _hull_problems(design: Design) -> Iterator[problems.Problem]:
    yield from _repeated(design.hull_options)
    if design.armor:
        most = min(design.tl, parts.ARMOR[design.armor.id].max_points or design.tl)
        if design.armor.points > most:
            yield problems.ArmorTooThick(design.armor.points, most)
    small_craft = parts.is_small_craft(design.hull_tons)
    if small_craft and not design.controls:
        yield problems.ControlsMissing(list(parts.CONTROLS))
    if design.controls and not small_craft:
        yield problems.PartForSmallCraftOnly(design.controls)


def _computer_problems(design: Design, jump: int) -> Iterator[problems.Problem]:
    yield from _repeated(design.computer_options)
    if design.software.get("jump_control", 0) < jump:
        yield problems.JumpControlTooLow(jump)
    options = [parts.COMPUTER_OPTIONS[name] for name in set(design.computer_options)]
    # Programs run one at a time, so each has the whole rating to itself.
    for name, level in design.software.items():
        rating = parts.COMPUTERS[design.computer].rating
        if name == "jump_control":
            rating += sum(option.jump_control_rating_bonus for option in options)
        needed = parts.program(name, level).rating
        if needed > rating:
            yield problems.ProgramTooLarge(name, level, needed, rating)


def _component_problems(design: Design) -> Iterator[problems.Problem]:
    configuration = parts.CONFIGURATIONS[design.configuration]
    if "fuel_scoops" in design.components and not configuration.scoops_allowed:
        yield problems.ScoopsUnsuitedToHull(configuration.id)
    for name, count in design.components.items():
        component = parts.COMPONENTS[name]
        most = component.max_count
        if component.max_hull_percent:
            most = int(design.hull_tons * component.max_hull_percent / (100 * component.tons))
        if most is not None and count > most:
            yield problems.PartOverLimit(name, count, most)
        if component.needs and component.needs not in design.components:
            yield problems.PartNeedsAnother(name, component.needs)
        if component.small_craft_only and not parts.is_small_craft(design.hull_tons):
            yield problems.PartForSmallCraftOnly(name)
