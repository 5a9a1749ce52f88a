SHOW TRANSACTIONS YIELD transactionId AS id, metaData WHERE metaData.genesift = $tag
TERMINATE TRANSACTIONS id YIELD message
RETURN message
