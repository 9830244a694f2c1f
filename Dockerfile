FROM python:3.14-slim

COPY . /source
RUN pip install --no-cache-dir /source && useradd --create-home kviz

USER kviz
WORKDIR /home/kviz
EXPOSE 8501
CMD ["kviz", "--host", "0.0.0.0", "--port", "8501", "--no-browser"]
