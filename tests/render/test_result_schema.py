"""The shipped JSON Schema. Run this file as a script to write it afresh."""

import json
from pathlib import Path

import jsonschema
import msgspec
import pytest
import render_samples as samples

from grader.model.result import Result

SCHEMA = Path(__file__).parents[2] / "grader" / "schemas" / "result.schema.json"


def generated():
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return json.loads(json.dumps(dialect | msgspec.json.schema(Result)), object_hook=null_last)


def null_last(schema):
    """Versions of msgspec differ in this order, which means nothing."""
    schema.get("anyOf", []).sort(key=lambda option: option == {"type": "null"})
    return schema


def shipped():
    return json.loads(SCHEMA.read_bytes())


def test_the_schema_is_up_to_date():
    assert shipped() == generated(), "Stale. Run: python tests/render/test_result_schema.py"


def test_results_are_valid_against_it():
    jsonschema.validate(json.loads(samples.everything().to_json()), shipped())


def test_it_refuses_an_unknown_status():
    document = json.loads(samples.typical().to_json())
    document["assignments"][0]["exercises"][0]["checks"][0]["status"] = "fine"
    with pytest.raises(jsonschema.ValidationError, match="fine"):
        jsonschema.validate(document, shipped())


if __name__ == "__main__":
    SCHEMA.write_bytes(json.dumps(generated(), indent=2).encode() + b"\n")
