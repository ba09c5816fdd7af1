"""The first format."""

from typing import Any

from peewee import (
    SQL,
    BigAutoField,
    BigIntegerField,
    BlobField,
    BooleanField,
    DoubleField,
    IntegerField,
    Model,
    SmallIntegerField,
    TextField,
)


def _reference(table: str, **options: Any) -> Any:
    return BigIntegerField(constraints=[SQL(f'REFERENCES "{table}" ("id")')], **options)


class _Numbered(Model):
    id = BigAutoField()

    class Meta:
        legacy_table_names = False


class _Named(Model):
    id = TextField(primary_key=True)

    class Meta:
        legacy_table_names = False
        without_rowid = True


class Action(_Numbered):
    time = BigIntegerField()
    unix_time = BigIntegerField()
    actor = TextField()
    action = TextField()
    subject = TextField()
    note = TextField()


class Attempts(_Named):
    count = BigIntegerField()


class System(_Numbered):
    name = TextField()
    x_pc = DoubleField()
    y_pc = DoubleField()
    z_pc = DoubleField()
    cell = BigIntegerField(index=True)
    seed = BigIntegerField()
    starport = TextField()
    size = SmallIntegerField()
    atmosphere = SmallIntegerField()
    hydrographics = SmallIntegerField()
    population = SmallIntegerField()
    government = SmallIntegerField()
    law = SmallIntegerField()
    tech_level = SmallIntegerField()
    population_multiplier = SmallIntegerField()
    published_at = BigIntegerField(null=True)
    visited_at = BigIntegerField(null=True)
    locus_km = BigIntegerField(null=True)
    source_km = BigIntegerField(null=True)


class Captain(_Numbered):
    career = TextField()
    home_id = _reference("system")
    starter_id = TextField()
    ship_id = BigIntegerField()
    person_id = BigIntegerField()
    payday = BigIntegerField()
    laid_up_at = BigIntegerField(null=True)
    assisted_until = BigIntegerField()
    heat = IntegerField()
    underworld = IntegerField()
    pressure = IntegerField()
    points = IntegerField()
    grade = IntegerField()
    months_served = IntegerField()
    career_revision = IntegerField()
    fight_id = BigIntegerField(null=True)
    ships = IntegerField()
    people = IntegerField()
    casualties = IntegerField()


class Award(_Numbered):
    origin_id = _reference("system")
    issued = BigIntegerField()
    offer = TextField()
    captain_id = _reference("captain")
    awarded = BigIntegerField()
    released = BigIntegerField(null=True)

    class Meta:
        indexes = ((("origin_id", "issued"), False),)


class League(_Numbered):
    name = TextField()


class Letter(_Numbered):
    code = TextField(index=True)
    kind = TextField()
    sender = TextField()
    addressee = TextField()
    written = BigIntegerField()
    origin_id = _reference("system", null=True)
    dispatched = BigIntegerField(null=True)
    life = BigIntegerField(null=True)
    held_at_id = _reference("system", null=True)
    envelope = BlobField()
    signature = BlobField()
    copy = BlobField(null=True)
    awaited_at_id = _reference("system", null=True, index=True)
    closed = BigIntegerField(null=True)
    received_at_id = _reference("system", null=True)
    read = BooleanField()
    receipted = BigIntegerField(null=True)

    class Meta:
        indexes = (
            (("addressee", "closed"), False),
            (("addressee", "dispatched"), False),
            (("sender", "dispatched"), False),
        )


class Polity(_Numbered):
    name = TextField()
    board = TextField()
    league_id = _reference("league", null=True)
    capital_id = _reference("system")
    policies = TextField()
    route = TextField()
    headline_id = _reference("letter", null=True)


class Player(_Numbered):
    name = TextField()
    folded_name = TextField(unique=True)
    signing_name = TextField(null=True, unique=True)
    preferences = TextField()
    sanctions = TextField()
    notices = BigIntegerField()
    notices_seen = BigIntegerField()
    retries = BigIntegerField()
    home_polity_id = _reference("polity", null=True)


class Block(_Numbered):
    captain_id = _reference("captain", index=True)
    player_id = _reference("player", index=True)


class Board(_Named):
    polity_id = _reference("polity", unique=True)
    door_key = TextField()
    sysop_key = TextField()
    nodes = BigIntegerField()
    disabled_by = TextField(null=True)
    disabled_why = TextField()


class Canvass(_Named):
    count = IntegerField()


class Ship(_Numbered):
    captain_id = _reference("captain", index=True)
    number = IntegerField()
    name = TextField()
    class_name = TextField()
    design = TextField()
    endurance_refit = BooleanField()
    title = TextField()
    standing = TextField()
    ammunition = TextField()
    price = BigIntegerField()
    principal = BigIntegerField()
    installment_due = BigIntegerField()
    lapse = TextField()
    upkeep_due = BigIntegerField()
    missed_upkeep = IntegerField()
    neglect_owed = TextField()
    built_at = BigIntegerField()
    advertised_percent = IntegerField()
    use = TextField()
    renewals = TextField()
    quirks = TextField()
    hits = TextField()
    phase = TextField()
    system_id = _reference("system", null=True, index=True)
    position = TextField()
    station = TextField()
    turnaround_at = BigIntegerField()
    orders = TextField()
    peril = TextField()
    objective = TextField()
    threshold = IntegerField()
    berthed_at = BigIntegerField()
    berth_paid = BigIntegerField()
    settled_at = BigIntegerField()
    refined = BigIntegerField()
    unrefined = BigIntegerField()
    feedstock = BigIntegerField()
    burn_remainder = BigIntegerField()
    provisions = IntegerField()
    fed_day = IntegerField()
    passengers = IntegerField()
    passenger_hunger = TextField()
    souls = IntegerField()
    mouths = IntegerField()


class Task(_Numbered):
    code = TextField()
    offer = TextField()
    kind = TextField()
    captain_id = _reference("captain")
    ship_id = _reference("ship")
    origin_id = _reference("system")
    destination_id = _reference("system")
    issued = BigIntegerField()
    opens = BigIntegerField()
    deadline = BigIntegerField()
    grace = BigIntegerField()
    commodity = TextField()
    millitons = BigIntegerField()
    passage = TextField()
    passengers = IntegerField()
    starved = IntegerField()
    payment = BigIntegerField()
    brokerage = BigIntegerField()
    collateral = BigIntegerField()
    penalty = BigIntegerField()
    liability = BigIntegerField()
    state = TextField()
    loaded = BooleanField()
    disputed = BooleanField()
    delivered = BigIntegerField(null=True)
    performed = BigIntegerField()
    earned = BigIntegerField()
    charged = BigIntegerField()
    remitted = BigIntegerField(null=True)

    class Meta:
        indexes = (
            (("captain_id", "offer"), False),
            (("captain_id", "state"), False),
            (("captain_id", "issued"), False),
        )


class Lode(_Numbered):
    code = TextField()
    system_id = _reference("system")
    belt = TextField()
    kind = TextField()
    grade_percent = IntegerField()
    extent = BigIntegerField()
    remaining = BigIntegerField()

    class Meta:
        indexes = ((("system_id", "belt"), False),)


class CargoLot(_Numbered):
    code = TextField()
    ship_id = _reference("ship", index=True)
    commodity = TextField()
    millitons = BigIntegerField()
    origin_id = _reference("system")
    task_id = _reference("task", null=True, index=True)
    lode_id = _reference("lode", null=True)
    unit_price = BigIntegerField()
    purchased = BooleanField()
    basis_percent = IntegerField()
    cost = BigIntegerField()
    tariff = BigIntegerField()
    needs_permit = BooleanField()
    permit_refused_id = _reference("system", null=True)


class CasualtyReport(_Numbered):
    captain_id = _reference("captain")
    number = IntegerField()
    time = BigIntegerField()
    code = TextField()
    facts = TextField()
    acknowledged = BooleanField()

    class Meta:
        indexes = ((("captain_id", "acknowledged"), False),)


class ChartEntry(_Numbered):
    captain_id = _reference("captain")
    system_id = _reference("system")
    surveyed = BooleanField()
    time = BigIntegerField()

    class Meta:
        indexes = ((("captain_id", "system_id"), True),)


class Claim(_Named):
    pass


class Commission(_Numbered):
    code = TextField()
    captain_id = _reference("captain", index=True)
    paper = TextField()
    mission = TextField()
    office_id = _reference("system")
    target = TextField()
    reward = BigIntegerField()
    points = IntegerField()
    expires = BigIntegerField()
    stage = TextField()
    judged = BooleanField()


class Coordinator(_Named):
    league_id = _reference("league", unique=True)
    key = TextField(null=True)


class Credential(_Named):
    player_id = _reference("player", index=True)
    kind = TextField()
    fingerprint = TextField()
    password_hash = TextField()
    label = TextField()
    read_only = BooleanField()


class Cruise(_Numbered):
    system_id = _reference("system")
    ends = BigIntegerField()
    crew_percent = IntegerField()
    fund_percent = IntegerField()
    spared = TextField()
    month_ends = BigIntegerField()
    prizes = IntegerField()
    prizes_this_month = IntegerField()


class Detention(_Numbered):
    warrant_id = TextField()
    system_id = _reference("system")
    until = BigIntegerField()


class Disclosure(_Numbered):
    system_id = _reference("system", index=True)
    origin_id = _reference("system")
    dispatched = BigIntegerField()
    captain_id = _reference("captain", null=True)


class Discovery(_Numbered):
    captain_id = _reference("captain")
    judged = BigIntegerField()


class Draft(_Numbered):
    name = TextField()
    design = TextField()


class Encounter(_Numbered):
    meeting = TextField()
    contact = TextField()
    purpose = TextField()
    response = TextField()
    turn = IntegerField()
    due = BigIntegerField(null=True)
    demand_percent = IntegerField()
    orders = TextField()
    lawful = BooleanField()


class Epoch(_Numbered):
    secret = BlobField()
    master_key_fingerprint = TextField()
    ceiling = BigIntegerField()
    floor = BigIntegerField()


class Errand(_Numbered):
    captain_id = _reference("captain", index=True)
    system_id = _reference("system")
    kind = TextField()
    terms = TextField()
    actor = TextField()
    modifiers = TextField()
    target = IntegerField()
    ends = BigIntegerField()


class Fate(_Named):
    fight_id = BigIntegerField(null=True)


class Fight(_Numbered):
    system_id = _reference("system")
    began = BigIntegerField()
    due = BigIntegerField(null=True)
    battle = TextField()
    combatants = TextField()
    coming = TextField()
    drill = BooleanField()


class FlightPlan(_Numbered):
    revision = IntegerField()
    route = TextField()
    orders = TextField()
    draft = TextField(null=True)
    cursor = IntegerField()
    due = BigIntegerField(null=True)
    arrival = BigIntegerField(null=True)
    hold = TextField(null=True)
    progress = TextField()
    trajectory = TextField()
    courses = TextField()
    bad_plot = BooleanField()
    jumped_from_id = _reference("system", null=True)
    jump_dms = TextField()


class History(_Numbered):
    lines = TextField()


class Instrument(_Named):
    writ = TextField()
    cause = TextField()
    vessel = TextField()
    captain_id = _reference("captain", index=True)
    ship_id = _reference("ship")
    office_id = _reference("system")
    amount = BigIntegerField()
    letter_id = _reference("letter", null=True)
    issued = BigIntegerField(index=True)
    served = BigIntegerField(null=True)
    lifted = BigIntegerField(null=True)
    severity = IntegerField()
    evidence = IntegerField()
    resolutions = TextField()
    appealed = BooleanField()
    collected = BigIntegerField()
    evaded_at = BigIntegerField(null=True)


class Invitation(_Named):
    note = TextField()


class Ledger(_Numbered):
    liquid = BigIntegerField()
    restricted = BigIntegerField()
    reserved = BigIntegerField()
    principal = BigIntegerField()
    deferred = BigIntegerField()
    entries = BigIntegerField()
    authorized = BigIntegerField()
    forged = BigIntegerField()
    forgeries = BigIntegerField()


class JournalEntry(_Numbered):
    ledger_id = _reference("ledger")
    number = BigIntegerField()
    time = BigIntegerField()
    account = TextField()
    kind = TextField()
    amount = BigIntegerField()
    balance = BigIntegerField()
    ship_id = _reference("ship")
    memo = TextField()

    class Meta:
        indexes = ((("ledger_id", "number"), True),)


class Lead(_Numbered):
    code = TextField()
    captain_id = _reference("captain", index=True)
    system_id = _reference("system")
    side = TextField()
    commodity = TextField()
    unit_price = BigIntegerField()
    millitons = BigIntegerField()
    lot = TextField()
    expires = BigIntegerField()
    percent = IntegerField(null=True)
    harder_until = BigIntegerField()


class Listing(_Numbered):
    kind = TextField()
    entries = TextField()


class Locker(_Numbered):
    stock = TextField()


class Service(_Numbered):
    home_id = _reference("system")
    away_id = _reference("system")
    vessels = IntegerField()
    period = BigIntegerField()
    phase = BigIntegerField()
    opens = BigIntegerField()


class Loss(_Numbered):
    service_id = _reference("service")
    vessel = IntegerField()
    system_id = _reference("system")
    lost = BigIntegerField()
    replaced = BigIntegerField()


class LossReport(_Numbered):
    cause = TextField()
    opponent = TextField()
    system_id = _reference("system")
    time = BigIntegerField()
    captain_lives = BooleanField()
    dead = IntegerField()
    survivors = IntegerField()
    cargo = BigIntegerField()
    tasks = IntegerField()
    recovers = BigIntegerField()
    acknowledged = BooleanField()
    successor = TextField(null=True)


class Mailbag(_Numbered):
    origin_id = _reference("system")
    departed = BigIntegerField()
    envelopes = IntegerField()


class Mailbox(_Numbered):
    beacons = TextField()
    left = TextField()
    following = TextField()
    takes_bags = BooleanField()


class Membership(_Numbered):
    polity_id = _reference("polity", index=True)
    rolled_law = SmallIntegerField()
    policy = BigIntegerField()


class Milestone(_Numbered):
    captain_id = _reference("captain", index=True)
    time = BigIntegerField()
    code = TextField()
    facts = TextField()


class Notice(_Numbered):
    player_id = _reference("player")
    cursor = BigIntegerField()
    time = BigIntegerField()
    code = TextField()
    facts = TextField()

    class Meta:
        indexes = ((("player_id", "cursor"), True),)


class Observation(_Numbered):
    captain_id = _reference("captain", index=True)
    system_id = _reference("system")
    ship_name = TextField()
    time = BigIntegerField()
    claim = TextField()
    claimed_from_id = _reference("system", null=True)
    shared = BigIntegerField()


class Passage(_Numbered):
    origin_id = _reference("system")
    destination_id = _reference("system")
    departed = BigIntegerField()
    arrived = BigIntegerField()
    captain_id = _reference("captain")
    ship_name = TextField()


class Person(_Numbered):
    captain_id = _reference("captain", index=True)
    number = IntegerField()
    ship_id = _reference("ship", index=True)
    name = TextField()
    role = TextField()
    duties = TextField()
    strength = IntegerField()
    complement = IntegerField()
    characteristics = TextField()
    skills = TextField()
    course = TextField(null=True)
    course_began = BigIntegerField()
    wounds = TextField()
    injuries = TextField()
    untended_since = BigIntegerField(null=True)
    fatigue = IntegerField()
    hungry_days = IntegerField()
    starved_points = IntegerField()
    terms = TextField()
    signed_on = BigIntegerField()
    salary = BigIntegerField()
    arrears = BigIntegerField()
    prize_share_percent = IntegerField()
    morale = IntegerField()
    loyalty = IntegerField()
    risk_tolerance = IntegerField()
    place = TextField()
    ashore_id = _reference("system", null=True)
    booked_until = BigIntegerField(null=True)
    care_hold = BigIntegerField()
    left_day = IntegerField(null=True)
    morale_since = TextField()


class Prisoner(_Numbered):
    ship_id = _reference("ship", index=True)
    name = TextField()
    bounty = BigIntegerField()
    warrant_id = TextField(null=True)


class Prize(_Numbered):
    code = TextField()
    captain_id = _reference("captain", index=True)
    name = TextField()
    class_name = TextField()
    design = TextField()
    hits = TextField()
    cargo = TextField()
    particulars = TextField()
    gross = BigIntegerField()
    realizable = BigIntegerField()
    most = BigIntegerField()
    career = TextField()
    lawful = BooleanField()
    share_percent = IntegerField()
    court_id = _reference("system")
    lodged_id = _reference("system", null=True)
    advance = BigIntegerField()
    state = TextField()


class Receipt(_Named):
    pass


class Transmission(_Numbered):
    system_id = _reference("system")
    captain_id = _reference("captain")
    ship_name = TextField()
    time = BigIntegerField()
    text = TextField()

    class Meta:
        indexes = ((("captain_id", "time"), False),)


class Reception(_Numbered):
    captain_id = _reference("captain", index=True)
    transmission_id = _reference("transmission", index=True)
    time = BigIntegerField()


class ResolvedSphere(_Numbered):
    x_pc = DoubleField()
    y_pc = DoubleField()
    z_pc = DoubleField()
    radius_pc = DoubleField()


class Retry(_Named):
    player_id = _reference("player")
    number = BigIntegerField()
    request_digest = TextField()
    time = BigIntegerField()
    result = TextField()

    class Meta:
        indexes = ((("player_id", "number"), True),)


class Roll(_Numbered):
    player_id = _reference("player", index=True)
    time = BigIntegerField()
    rule = TextField()
    actor = TextField()
    faces = TextField()
    modifiers = TextField()
    target = BigIntegerField()
    outcome = TextField()


class Routine(_Numbered):
    voyages = IntegerField()
    refuel = BooleanField()
    seek_buyers = BooleanField()
    idle_since = BigIntegerField(null=True)


class ScheduledEvent(_Numbered):
    due = BigIntegerField()
    kind = TextField()
    subject = BigIntegerField()
    payload = TextField()
    fault = TextField(null=True)

    class Meta:
        indexes = ((("fault", "due", "id"), False), (("kind", "subject"), True))


class Seat(_Numbered):
    board_id = TextField()
    user = TextField(null=True)
    handle = TextField()
    folded_handle = TextField()

    class Meta:
        indexes = ((("board_id", "folded_handle"), True), (("board_id", "user"), True))


class Sighting(_Numbered):
    captain_id = _reference("captain", index=True)
    lode_id = _reference("lode")
    remaining = BigIntegerField()
    time = BigIntegerField()


class Sounding(_Numbered):
    captain_id = _reference("captain", index=True)
    x_pc = DoubleField()
    y_pc = DoubleField()
    z_pc = DoubleField()


class StandingFiling(_Numbered):
    captain_id = _reference("captain", index=True)
    origin_id = _reference("system")
    dispatched = BigIntegerField(index=True)
    ship_name = TextField()
    worth = BigIntegerField()
    discoveries = IntegerField()


class Valuation(_Numbered):
    ledger_id = _reference("ledger", index=True)
    time = BigIntegerField()
    amount = BigIntegerField()


class YardJob(_Numbered):
    system_id = _reference("system", null=True, index=True)
    tons = IntegerField()
    kind = TextField()
    work = TextField()
    ends = BigIntegerField()


System.add_index(
    System.index(System.id, name="system_visited", where=System.visited_at.is_null(False))
)
System.add_index(
    System.index(System.id, name="system_published", where=System.published_at.is_null(False))
)


def up(migrator: Any, db: Any) -> None:
    # Declared in an order in which each table follows those that it refers to.
    tables = [*_Numbered.__subclasses__(), *_Named.__subclasses__()]
    with db.bind_ctx(tables):
        for table in tables:
            table.create_table()
