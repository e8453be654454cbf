from app.database import now

filters = {"zip": zip}
functions = {"now": now}
