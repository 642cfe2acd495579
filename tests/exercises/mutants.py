"""Every function that is one small slip away from a given one."""

import ast
import copy

OPERATORS = {ast.Add: ast.Sub, ast.Mult: ast.Div, ast.Lt: ast.Gt, ast.LtE: ast.GtE}
OPERATORS |= {b: a for a, b in OPERATORS.items()} | {ast.MatMult: ast.Mult, ast.Pow: ast.Mult}
PAIRS = "max min, maximum minimum, argmax argmin, ceil floor, sin cos, sum mean, std var, any all"
NAMES = {a: [b] for pair in PAIRS.split(",") for a, b in (pair.split(), pair.split()[::-1])}
NAMES |= {"ceil": ["floor", "round"], "floor": ["ceil", "round"], "median": ["mean"]}
DROPPED = {"sort", "sorted", "abs", "sqrt", "log", "exp", "inv", "flip", "cumsum", "unique"}
UNSORTED = {"eigvalsh": "np.linalg.eigvals", "eigh": "np.linalg.eig"}


def expression(code):
    return ast.parse(code, mode="eval").body


def changed(node, **fields):
    return type(node)(**dict(ast.iter_fields(node)) | fields)


def slips(node):
    """What might have been written in place of this node."""
    match node:
        case ast.BinOp(op=op) | ast.AugAssign(op=op) if type(op) in OPERATORS:
            yield changed(node, op=OPERATORS[type(op)]())
        case ast.Compare(ops=[op]) if type(op) in OPERATORS:
            yield changed(node, ops=[OPERATORS[type(op)]()])
        case ast.UnaryOp(op=ast.USub(), operand=inner) | ast.Attribute(attr="T", value=inner):
            yield inner
        case ast.Constant(value=value) if type(value) is int:
            yield from (expression(str(value + step)) for step in (1, -1))
        case ast.Constant(value=float(value)):
            yield ast.Constant(2 * value + (value == 0))
        case ast.Slice(lower=lower, upper=upper, step=None) if bool(lower) != bool(upper):
            yield changed(node, lower=upper, upper=lower)
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
            field = "id" if isinstance(node.func, ast.Name) else "attr"
            for other in NAMES.get(name, []):
                yield changed(node, func=changed(node.func, **{field: other}))
            if name in DROPPED and node.args:
                yield node.args[0]
            if name in UNSORTED:
                yield changed(node, func=expression(UNSORTED[name]))
            if name in ("max", "min") and field == "attr" and not node.args:
                yield expression(f"({ast.unparse(node.func.value)})[0]")


class Swap(ast.NodeTransformer):
    def __init__(self, old, new):
        self.old, self.new = old, new

    def visit(self, node):
        return self.new if node is self.old else self.generic_visit(node)


def mutants(code):
    """The source of each mutant, by the line in which it differs."""
    tree = ast.parse(code)
    lines, found = ast.unparse(tree).splitlines(), {}
    for node in ast.walk(tree):
        for slip in slips(node):
            whole, old, new = copy.deepcopy((tree, node, slip))
            mutant = ast.unparse(Swap(old, new).visit(whole))
            for before, after in zip(lines, mutant.splitlines(), strict=True):
                if before != after:
                    found[after.strip()] = mutant
    return found
