import pytest


def pytest_generate_tests(metafunc):
    is_about_storage = not metafunc.module.__name__.endswith("test_doc_examples")
    if "database_url" in metafunc.fixturenames and metafunc.config.option.postgres and is_about_storage:
        metafunc.parametrize("database_url", ["sqlite", "postgres"], indirect=True)


@pytest.fixture
def database_url(request):
    return request.getfixturevalue("postgres_url") if getattr(request, "param", "") == "postgres" else None
