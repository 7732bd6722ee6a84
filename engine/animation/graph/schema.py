"""A graph as it is written."""

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from engine.animation.clips.schema import ClipConfig, Stretch, TravelConfig
from engine.animation.graph.curves import NAMED_CURVES
from engine.animation.graph.values import Expression, FadeCurve, Mask, Parameter, Position
from engine.animation.ik.schema import SolverConfig
from engine.animation.matching.schema import FeatureWeights, TakesConfig
from engine.config.family import Family
from engine.config.schema import Config
from engine.config.values import Boolean, Integer, Name, Names, NonNegative, Number, Positive, listed
from engine.core.errors import Problems, suggest, warn

MAX_BLEND_POINTS = 256
MAX_TAGS = 32


class Node(Family):
    """Anything that makes a pose. A bare name is a clip."""

    noun = "node"
    shorthand = "clip"


class Steer(Config):
    """How root motion may be turned."""

    shorthand = "rate"

    rate: Expression
    """Degrees a second, at most; 0 commits to the direction in which it began."""
    target: Name | None = None
    """An entity or a vector parameter to turn to. Without one, it turns the way that its `character` is asked to."""


class Warp(Config):
    """Stretches and bends root motion so that it lands on a target, which may move."""

    shorthand = "target"

    target: Name
    """An entity, or a vector parameter: a point in the world."""
    during: Stretch | None = None
    """The seconds of the clip in which it closes the gap, as [start, end]; by default all. It lands at their end."""
    distance: NonNegative = 0.0
    """Metres short of the target at which it stops, such as a sword's reach."""
    within: Positive | None = None
    """Metres. If the target is further than this as the warp begins, the clip plays as it was made."""
    face: Boolean = True
    """Whether it also turns, to land facing the target."""


class ClipNode(Node):
    """Plays one clip."""

    kind = "clip"

    clip: Name
    """A name from the graph's `clips`, or one of the model's own clips."""
    loop: Boolean = True
    """Otherwise it holds its last frame."""
    speed: Expression = "1.0"
    """1 is as authored, a negative number plays backwards, and 0 holds the first frame."""
    travel: TravelConfig | None = None
    """Root motion for a clip made in place, as under `clips`, but for this node alone."""
    steer: Steer | None = None
    """How fast its root motion may be turned. By default a `character` turns it at its own `turn_speed`."""
    warp: Warp | None = None
    """A target for the root motion of a one-shot to land on."""


class Select(Node):
    """Plays one of its clips from any time, as each entity chooses. It jumps between them with an inertial fade."""

    kind = "select"

    select: Expression
    """Which clip, counting from 0; the nearest counts."""
    of: list[Node] = Field(min_length=1)
    """The clips."""
    start: Expression | None = None
    """The seconds into the clip at which it starts, read at each jump."""
    when: Expression | None = None
    """A condition on which it jumps, even within the same clip. By default it jumps when the choice changes."""
    fade: NonNegative = 0.2
    """Seconds; 0 cuts."""


class Match(Node):
    """Motion matching: plays whichever frames of its takes best follow the steering of the entity's `character`."""

    kind = "match"

    match: Annotated[
        list[TakesConfig],
        Field(min_length=1),
        BeforeValidator(listed, json_schema_input_type=TakesConfig | list[TakesConfig]),
    ]
    """Files or folders of takes, from any humanoids."""
    idle: Node | None = None
    """What plays while the character stands still; by default, takes that stand."""
    tags: dict[Name, Expression] = Field(default_factory=dict, max_length=MAX_TAGS)
    """A condition for each tag. While it holds, only takes with that tag play, and otherwise only those without."""
    weights: FeatureWeights = FeatureWeights()
    """How much each group of features counts."""
    interval: Annotated[Number, Field(ge=0.01, le=10)] = 0.1
    """Seconds between searches. A sharp change of steering is searched for at once."""
    fade: NonNegative = 0.25
    """Seconds of the inertial fade at each jump."""
    max_distance: Annotated[NonNegative, Field(le=10)] = 0.25
    """Metres, times the entity's scale, that the body may stray from its character as it follows its takes."""
    max_angle: Annotated[NonNegative, Field(le=150)] = 100.0
    """Degrees that it may turn from the way that its character faces."""

    @model_validator(mode="after")
    def _tags_are_known(self) -> Self:
        problems, given = Problems(), dict.fromkeys(tag for takes in self.match for tag in takes.tags)
        for tag in (tag for tag in self.tags if tag not in given):
            problems.add(f"no take has the tag `{tag}`", self.where("tags", tag), suggest(tag, given))
        problems.raise_if_any()
        for takes in self.match:
            for tag in (tag for tag in takes.tags if tag not in self.tags):
                warn(f"the tag `{tag}` does nothing", takes.where("tags"), "give it a condition in the node's `tags`")
        return self


class Blend(Node):
    damping: NonNegative = 0.0
    """Seconds in which the blend closes 63% of the gap to a new parameter value."""
    sync: Boolean = True
    """Whether its clips keep in step, by their markers or else by phase."""


class Lerp(Blend):
    """A blend between two nodes."""

    kind = "lerp"

    lerp: Expression
    """0 gives the first node and 1 the second."""
    of: tuple[Node, Node]
    """The two nodes."""


class Lerp3(Blend):
    """A blend between three nodes."""

    kind = "lerp3"

    lerp3: tuple[Expression, Expression]
    """The weights of the second and third nodes. The first has the rest."""
    of: tuple[Node, Node, Node]
    """The three nodes."""


class BlendPoint(Config):
    """A node and its place in a blend space."""

    at: Position
    """The parameter value at which it plays alone; `auto` is its measured speed, or in 2D its velocity as [x, z]."""
    play: Node
    """The node."""


class Blend1D(Blend):
    """Nodes along a line."""

    kind = "blend1d"

    blend1d: Expression
    """The position on the line."""
    points: list[BlendPoint] = Field(min_length=1, max_length=MAX_BLEND_POINTS)
    """In any order."""


class Blend2D(Blend):
    """Nodes on a plane, blended within Delaunay triangles. From outside, the nearest point of the hull counts."""

    kind = "blend2d"

    blend2d: tuple[Expression, Expression]
    """The position on the plane."""
    points: list[BlendPoint] = Field(min_length=1, max_length=MAX_BLEND_POINTS)
    """In any order."""


class ReferencePose(Config):
    """One frame of a clip."""

    shorthand = "clip"

    clip: Name
    """The clip; `rest` is the model's rest pose."""
    time: NonNegative = 0.0
    """Seconds into it."""


class Additive(Node):
    """One node's movement, added on top of another."""

    kind = "add"

    add: Expression
    """How much to add; it may pass 1, or be negative."""
    of: tuple[Node, Node]
    """The base, and what is added."""
    reference: ReferencePose | None = None
    """The pose that the movement is measured from; by default each added clip's first frame."""


class Layer(Config):
    """A node laid over those before it."""

    play: Node
    """The node."""
    weight: Expression = "1.0"
    """From 0 to 1."""
    mask: Mask | None = None
    """A joint, a list of them, or joints with weights. Each covers all below it, down to the next that is named."""
    feather: Annotated[Integer, Field(ge=0)] = 0
    """How many joints at the top of the mask take a part of its weight, so that it eases in."""
    additive: Boolean = False
    """Whether it adds to what is below, in place of overriding it."""
    reference: ReferencePose | None = None
    """For an additive layer, the pose that it is measured from; by default each clip's first frame."""

    @model_validator(mode="after")
    def _options_apply(self) -> Self:
        if self.reference and not self.additive:
            raise ValueError("`reference` needs `additive: true`")
        if self.feather and self.mask is None:
            raise ValueError("`feather` needs a `mask`")
        return self


class Layers(Node):
    """Nodes laid over one another."""

    kind = "layers"

    layers: list[Layer] = Field(min_length=1)
    """From the bottom up. Below the first is the rest pose."""


class Transition(Config):
    """A way from one state to another."""

    sources: Names = Field(alias="from", min_length=1)
    """A state, a list of them, or `any` for every state but the target."""
    to: Name
    """The state to enter."""
    when: Expression | None = None
    """A condition over parameters, windows, `time` and `finished`. With no `exit_time` either, it is `finished`."""
    exit_time: NonNegative | None = None
    """The share of its clip that the source must have played first: 0.8 is near the end, and 2 is two loops."""
    fade: NonNegative = 0.2
    """Seconds; 0 cuts."""
    curve: FadeCurve = NAMED_CURVES["linear"]
    """`linear`, `smoothstep`, `ease_in`, `ease_out`, `ease_in_out`, `{bezier: [x1, y1, x2, y2]}`, or a list of
    [time, weight] keys."""
    mode: Literal["smooth", "frozen", "inertial"] = "smooth"
    """`smooth` plays both states; `frozen` holds the source's pose; `inertial` decays the offset and its velocity."""
    sync: Boolean = False
    """Whether the target's loops start at the source's phase."""

    @property
    def condition(self) -> str:
        return self.when or ("finished" if self.exit_time is None else "true")


class StateMachine(Node):
    """Plays one of its states, and fades between them."""

    kind = "states"

    states: dict[Name, Node] = Field(min_length=1)
    """Each state's name and node."""
    start: Name | None = None
    """The state that it starts in, each time that it is entered; by default the first."""
    transitions: list[Transition] = Field(default_factory=list)
    """On each tick, the first that applies is taken."""


class SubGraph(Node):
    """Another graph's root, standing here."""

    kind = "graph"

    graph: "GraphConfig"
    """Its parameters and `ik` join this graph's. It sees this graph's `clips` behind its own."""


class GraphConfig(Config):
    """An animation graph."""

    has_own_files = True

    parameters: dict[Name, Parameter] = Field(default_factory=dict)
    """Each name and its default: a number, a boolean, a vector, `trigger`, or `{trigger: seconds}` for one
    that waits so long for a transition to take it."""
    clips: dict[Name, ClipConfig] = Field(default_factory=dict)
    """Clips from other files, and cuts, events, windows and root motion for the model's own."""
    root: Node | None = None
    """The node that makes the pose; by default the rest pose."""
    ik: list[SolverConfig] = Field(default_factory=list)
    """Solvers that adjust the pose afterwards, in order."""
