"""Asks for the operator's contact before a public service is first used."""

import streamlit as st

from askgraph.graphs.remote.contact import needs_contact, save_contact
from demo.failures import reported
from demo.room.access import host_only
from demo.visit import current_visit


def contact_form() -> None:
    """Stops the page until there is a contact, if its graph needs one."""
    if not needs_contact(current_visit().graph):
        return
    if not host_only("open this graph for the first time. Choose another in the sidebar"):
        st.stop()
    with st.form("contact"):
        st.subheader("Who is calling?", anchor=False)
        st.write(
            "Wikidata and DBpedia ask every program for a way to reach the person who runs it. "
            "This is asked once, kept on this machine, and sent to those two services only."
        )
        contact = st.text_input("Your e-mail address, web page or wiki user name")
        if st.form_submit_button("Save and continue", type="primary"):
            with reported():
                save_contact(contact)
                st.rerun()
    st.stop()
