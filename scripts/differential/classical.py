"""Cases of ai.onnx.ml and of the operators on strings."""

from __future__ import annotations

from typing import Any

from onnx import numpy_helper

from .cases import MICROSOFT, ML, Case, Draw, const, fed, generator


@generator
def features(d: Draw) -> Case:
    width = d.size()
    shape = [*d.shape(0, 1), width]
    x, ids, each = fed(*shape), fed(*shape, dtype="int64"), [1.0] * d.pick(1, width)
    return d.choice(
        [
            Case(
                f"{ML}.ArrayFeatureExtractor", x, const(d.ints(d.size(), 0, width - 1))
            ),
            Case(f"{ML}.Scaler", x, offset=each, scale=each),
            Case(
                f"{ML}.Imputer", x, imputed_value_floats=each, replaced_value_float=0.0
            ),
            Case(f"{ML}.Normalizer", x, norm="L2"),
            Case(f"{ML}.FeatureVectorizer", x, fed(*shape), inputdimensions=[width, 3]),
            Case(f"{ML}.OneHotEncoder", ids, cats_int64s=[0, 1, 2]),
            Case(
                f"{ML}.LabelEncoder", ids, keys_int64s=[0, 1], values_floats=[0.5, 1.5]
            ),
            Case(
                f"{ML}.CategoryMapper", ids, cats_int64s=[0, 1], cats_strings=["a", "b"]
            ),
            Case(f"{ML}.ZipMap", x, classlabels_int64s=list(range(width))),
        ]
    )


@generator
def predictors(d: Draw) -> Case:
    width, classes = d.size(), d.randint(2, 4)
    x, pairs = fed(*d.shape(0, 1), width), classes * (classes - 1) // 2
    rows = d.pick(1, 2) if classes == 2 else classes
    linear: dict[str, Any] = {
        "coefficients": [1.0] * (rows * width),
        "intercepts": [0.0] * rows,
    }
    labels: dict[str, Any] = {"classlabels_ints": list(range(classes)), "outputs": 2}
    probabilities = d.maybe([0.5] * pairs)
    vectors: dict[str, Any] = {
        "support_vectors": [1.0] * (classes * width),
        "coefficients": [1.0] * (classes * (classes - 1)),
        "kernel_params": [1.0, 0.0, 1.0],
        "rho": [0.0] * pairs,
    }
    voting = {
        "vectors_per_class": [1] * classes,
        "prob_a": probabilities,
        "prob_b": probabilities,
    }
    return d.choice(
        [
            Case(f"{ML}.LinearClassifier", x, **labels, **linear),
            Case(f"{ML}.LinearRegressor", x, targets=rows, **linear),
            Case(f"{ML}.SVMClassifier", x, **labels, **vectors, **voting),
            Case(f"{ML}.SVMRegressor", x, n_supports=classes, **vectors),
        ]
    )


@generator
def trees(d: Draw) -> Case:
    x, targets = fed(d.size(), 3), d.randint(2, 3)
    leaves = {
        "nodeids": [1, 3, 4],
        "treeids": [0] * 3,
        "ids": [0, 1, 1],
        "weights": [1.0] * 3,
    }
    nodes: dict[str, Any] = {
        "nodes_nodeids": [0, 1, 2, 3, 4],
        "nodes_treeids": [0] * 5,
        "nodes_featureids": [0, 0, 2, 0, 0],
        "nodes_modes": ["BRANCH_LEQ", "LEAF", "BRANCH_LT", "LEAF", "LEAF"],
        "nodes_values": [0.5] * 5,
        "nodes_truenodeids": [1, 0, 3, 0, 0],
        "nodes_falsenodeids": [2, 0, 4, 0, 0],
    }
    form = d.pick("class", "target", "rows")
    nodes |= {f"{form}_{name}": column for name, column in leaves.items()}
    if form == "class":
        labels = list(range(targets))
        return Case(
            f"{ML}.TreeEnsembleClassifier",
            x,
            classlabels_int64s=labels,
            outputs=2,
            **nodes,
        )
    if form == "target":
        return Case(f"{ML}.TreeEnsembleRegressor", x, n_targets=targets, **nodes)
    return Case(
        f"{ML}.TreeEnsemble",
        x,
        n_targets=targets,
        tree_roots=[0],
        nodes_featureids=[0, 2],
        nodes_modes=numpy_helper.from_array(const([0, 1], "uint8").array),
        nodes_splits=numpy_helper.from_array(fed(2).array),
        nodes_truenodeids=[0, 1],
        nodes_trueleafs=[1, 1],
        nodes_falsenodeids=[1, 2],
        nodes_falseleafs=[0, 1],
        leaf_targetids=[0, 1, 1],
        leaf_weights=numpy_helper.from_array(fed(3).array),
    )


@generator
def strings(d: Draw) -> Case:
    shape = d.shape(1, 2)
    words, others = (
        fed(*s, dtype="object", fill="a b") for s in (shape, d.stretchable(shape))
    )
    tokens: dict[str, Any] = {
        "mark": 0,
        "mincharnum": 1,
        "pad_value": "#",
        "separators": [" "],
    }
    grams: dict[str, Any] = {
        "min_gram_length": 1,
        "max_gram_length": 2,
        "max_skip_count": 0,
    }
    grams |= {
        "ngram_counts": [0, 2],
        "ngram_indexes": [0, 1, 4],
        "pool_int64s": [1, 2, 1, 2],
    }
    return d.choice(
        [
            Case("StringConcat", words, others),
            Case("StringSplit", words, outputs=2),
            Case("StringNormalizer", words, stopwords=d.maybe(["a"]), locale="C"),
            Case("TfIdfVectorizer", fed(*shape, dtype="int64"), mode="TF", **grams),
            Case(f"{MICROSOFT}.Tokenizer", words, **tokens),
        ]
    )
