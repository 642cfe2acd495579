import kernelviz as kv


def one_step(function, relation="<=", given=None, **spaces):
    """A proof whose only step is called "step"."""
    proof, function.__name__ = kv.Proof("A proof", **spaces), "step"
    if given:
        proof.given(given)
    proof.step(function, relation=relation)
    return proof
