import re
from pathlib import Path


def test_scripts_that_outlast_a_page_are_added_through_its_table():
    """Or the tab would carry them into the next test."""
    adds_script = re.compile(r"\.(add_init_script|route_web_socket|expose_\w+)\(")
    files = Path(__file__).parent.glob("*.py")
    assert [file.name for file in files if adds_script.search(file.read_text())] == ["table.py"]


def test_a_page_is_polled_with_a_function():
    """An expression is evaluated anew for each try, and the CSP forbids all but the first."""
    polls_expression = re.compile(r'wait_for_function\(\s*f?"+(?!"|\(\w*\) =>)')
    files = Path(__file__).parent.rglob("*.py")
    assert [file.name for file in files if polls_expression.search(file.read_text())] == []
