"""The server side of the stage, and the package's only importer of Streamlit."""
