import pytest
from django.db import IntegrityError, OperationalError, connection, transaction
from django.db.transaction import TransactionManagementError

from storage.models import Chore
from storage.transactions import form_transaction, outside_form

pytestmark = pytest.mark.postgres


def store(name):
    Chore.objects.create(name=name)


def stored():
    return {chore.name for chore in Chore.objects.all()}


def crashing_after(work):
    def apply():
        with form_transaction():
            work()
            raise KeyError

    with pytest.raises(KeyError):
        apply()


def test_suspending_commits_what_came_before_and_not_what_follows(transactional_db):
    def work():
        with transaction.atomic():
            store("before")
        with outside_form():
            store("meanwhile")
        store("after")

    crashing_after(work)
    assert stored() == {"before", "meanwhile"}


def test_suspending_never_splits_a_views_own_transaction(transactional_db):
    @transaction.atomic
    def work():
        store("before")
        with outside_form():
            store("meanwhile")

    crashing_after(work)
    assert stored() == set()


def test_an_error_that_was_caught_without_a_savepoint_is_not_committed(transactional_db):
    @form_transaction()
    def apply():
        store("twice")
        with pytest.raises(IntegrityError):
            store("twice")

    with pytest.raises(TransactionManagementError):
        apply()
    assert stored() == set()


def test_a_thread_goes_on_after_losing_its_connection(transactional_db):
    @form_transaction()
    def apply():
        store("lost")
        connection.connection.close()
        raise OperationalError

    with pytest.raises(OperationalError):
        apply()
    with form_transaction():
        store("next")
    assert stored() == {"next"}
