"""The action graph: a node for each subject, predicate and object, joined where they share a triple."""

from collections.abc import Iterable
from dataclasses import dataclass

from lhs_runtime.text.mentions import Mention
from lhs_runtime.text.triples import Triple


@dataclass(frozen=True, slots=True)
class ActionGraph:
    triples: list[Triple]
    nodes: list[list[Mention]]
    """Each node with all of its mentions."""
    members: list[list[int]]
    """The nodes of each triple."""


def build_graph(triples: Iterable[Triple]) -> ActionGraph:
    graph = ActionGraph(list(triples), [], [])
    numbers: dict[str, int] = {}
    for triple in graph.triples:
        graph.members.append([])
        for mention in filter(None, (triple.subject, triple.predicate, triple.object)):
            key = mention.person.address if mention.person else mention.text.casefold()
            if (number := numbers.setdefault(key, len(numbers))) == len(graph.nodes):
                graph.nodes.append([])
            graph.nodes[number].append(mention)
            graph.members[-1].append(number)
    return graph
